// Some Adreno drivers keep a struct's members at 16 bits, whatever their precision (KhronosGroup/WebGL#3351), which turns
// near ground into flat blocks. So each struct outside a uniform block becomes one variable for each of its members.
// This reads only what naga writes: one statement to a line, with each call and each load in a statement of its own.

/** A member that is not a struct. Its path is such as `.relief.normal`. */
interface Leaf {
  type: string;
  path: string;
}

/** A number, a name with its members and any opening bracket, or a bracket. */
const TOKENS = /\d[\w.]*|\.?[A-Za-z_][\w.]*\(?|[()]/g;
/** The name of the `out` parameters that take the place of a struct that is returned. */
const RESULT = "structResult";

function splitList(list: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of list) {
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

export function flattenStructs(source: string): string {
  const structs = new Map<string, Leaf[]>();
  for (const [, name = "", body = ""] of source.matchAll(/^struct (\w+) \{([^}]*)\}/gm)) {
    const leaves = [...body.matchAll(/(\w+) (\w+)/g)].flatMap(([, type = "", member]) =>
      (structs.get(type) ?? [{ type, path: "" }]).map((leaf) => ({ ...leaf, path: `.${member}${leaf.path}` })),
    );
    structs.set(name, leaves);
  }
  /** Those that are structs, in the function that is being read. */
  const variables = new Map<string, Leaf[]>();
  const returnsStruct = new Set<string>();

  const declare = (type: string, name: string): string[] => {
    const leaves = structs.get(type);
    if (leaves) variables.set(name, leaves);
    return leaves?.map((leaf, index) => `${leaf.type} ${name}Member${index}`) ?? [`${type} ${name}`];
  };

  const leavesOf = (token: string): string | undefined => {
    const [name = ""] = token.split(".");
    const path = `${token.slice(name.length)}.`;
    const named = variables.get(name)?.flatMap((leaf, index) => {
      const isWithin = path.startsWith(`${leaf.path}.`);
      const swizzle = isWithin ? path.slice(leaf.path.length, -1) : "";
      return isWithin || leaf.path.startsWith(path) ? `${name}Member${index}${swizzle}` : [];
    });
    return named?.join(", ");
  };

  /** A struct's value becomes the list of its leaves. */
  const expand = (text: string): string => {
    const closers: string[] = [];
    return text.replace(TOKENS, (token) => {
      if (token === ")") return closers.pop() ?? token;
      if (!token.endsWith("(")) return leavesOf(token) ?? token;
      const isConstructor = structs.has(token.slice(0, -1));
      closers.push(isConstructor ? "" : ")");
      return isConstructor ? "" : token;
    });
  };

  const assign = (target: string, value: string): string => {
    const [targets, values] = [splitList(expand(target)), splitList(expand(value))];
    if (returnsStruct.has(value.split("(")[0] ?? ""))
      return `${expand(value).slice(0, -1)}, ${targets});`.replace("(, ", "(");
    // Anything but a list is read from a uniform block.
    const paths = values.length < targets.length ? variables.get(target)?.map(({ path }) => value + path) : values;
    return targets.map((each, index) => `${each} = ${paths?.[index]};`).join(" ");
  };

  const flattenHeader = (type: string, name: string, list: string): string => {
    variables.clear();
    const parameters = splitList(list).flatMap((each) => {
      const [own = "", parameter = ""] = each.split(" ");
      return structs.has(own) ? declare(own, parameter) : each || [];
    });
    if (!structs.has(type)) return `${type} ${name}(${parameters}) {`;
    returnsStruct.add(name);
    return `void ${name}(${[...parameters, ...declare(type, RESULT).map((each) => `out ${each}`)]}) {`;
  };

  const flattenLine = (line: string): string => {
    const [, type, target, value] = /^ +(?:(\w+) )?([\w.]+) = (.*);$/.exec(line) ?? [];
    if (target && value && type && structs.has(type))
      return `${declare(type, target).join("; ")}; ${assign(target, value)}`;
    if (target && value && !type) return assign(target, value);
    const [, result] = /^ +return (.*);$/.exec(line) ?? [];
    return result && variables.has(RESULT) ? `${assign(RESULT, result)} return;` : expand(line);
  };

  return source.replace(
    /^(\S+) (\w+)\((.*)\) \{\n([\s\S]*?)^\}/gm,
    (_, type, name, list, body: string) => `${flattenHeader(type, name, list)}\n${body.replace(/.+/g, flattenLine)}}`,
  );
}
