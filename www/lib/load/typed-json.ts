// JSON as people type it, with comments and trailing commas. This code is fetched only for text that is not plain JSON.
import { type JSONVisitor, parse, printParseErrorCode, visit } from "jsonc-parser";
import { failure, isFailure } from "../errors.ts";

const OPTIONS = { allowTrailingComma: true };
const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "this is not a value. Keys and text need double quotes",
  PropertyNameExpected: "a key in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a } is missing",
  CloseBracketExpected: "a ] is missing",
  EndOfFileExpected: "there is more after the last }",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a double quote is missing",
  InvalidEscapeCharacter: "a backslash must be doubled, or be a forward slash",
};

export function parseTyped(name: string, text: string): unknown {
  const invalid = (problem: string): Error =>
    failure("scene", `${name}: this is not valid JSON${problem}. Correct it there.`);
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line, column) => {
    const problem = PROBLEMS[printParseErrorCode(code)] ?? "this cannot be read";
    throw invalid(` at line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  try {
    visit(text, { onError }, OPTIONS);
    return parse(text, [], OPTIONS);
  } catch (error) {
    // The parser recurses, and so runs out of stack.
    throw isFailure(error) ? error : invalid(": it is nested too deeply");
  }
}
