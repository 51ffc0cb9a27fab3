//! The layout of the source tree: imports go one way, and folders stay small enough to read at a glance.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};

/// No Rust files within one of these folders may import each other in a circle.
const ACYCLIC_FOLDERS: &[&str] = &["src/geo", "src/import", "src/render", "src/stream", "src/terrain", "src/world"];

/// Each of these has at most `MAX_LOOSE_FILES` files outside its subfolders.
const GROUPED_FOLDERS: &[&str] = &["shaders", "src/import", "src/render", "src/terrain", "www/lib"];
const MAX_LOOSE_FILES: usize = 10;

/// The path of a module or an item, such as `["crate", "import", "File"]`.
type ItemPath = Vec<String>;

/// What one module declares, imports and mentions. The paths are as written, so are relative to the module.
#[derive(Default)]
struct Module {
    file: String,
    /// The names of the items that it defines, other than modules.
    items: BTreeSet<String>,
    /// Each name that a `use` brings in, with its path. A name can come twice, under different `cfg`s.
    imports: Vec<(String, ItemPath)>,
    globs: Vec<ItemPath>,
    /// The paths in its code and its private `use`s. A re-export is not a dependency of the module that makes it.
    dependencies: Vec<ItemPath>,
    inline_modules: Vec<(String, Module)>,
}

impl Module {
    fn parse(file: &str, items: &[syn::Item]) -> Self {
        let mut module = Self { file: file.into(), ..Self::default() };
        module.items = items.iter().filter_map(item_name).map(ToString::to_string).collect();
        items.iter().for_each(|item| module.visit_item(item));
        module
    }

    fn add_use(&mut self, tree: &syn::UseTree, prefix: &[String], visibility: &syn::Visibility) {
        let extended = |name: &syn::Ident| {
            if name == "self" && !prefix.is_empty() { prefix.to_vec() } else { child(prefix, &name.to_string()) }
        };
        let path = match tree {
            syn::UseTree::Path(step) => return self.add_use(&step.tree, &extended(&step.ident), visibility),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, prefix, visibility));
            }
            syn::UseTree::Name(leaf) => {
                let path = extended(&leaf.ident);
                self.imports.push((path.last().unwrap().clone(), path.clone()));
                path
            }
            syn::UseTree::Rename(leaf) => {
                self.imports.push((leaf.rename.to_string(), extended(&leaf.ident)));
                extended(&leaf.ident)
            }
            syn::UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                prefix.to_vec()
            }
        };
        if matches!(visibility, syn::Visibility::Inherited) {
            self.dependencies.push(path);
        }
    }

    /// A macro's arguments have no fixed grammar, so this takes every `a::b::c` among their tokens.
    fn add_paths_in_tokens(&mut self, mut cursor: syn::buffer::Cursor) {
        while let Some((_, next)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.add_paths_in_tokens(inside);
            }
            let mut path = Vec::new();
            let mut segment = cursor.ident();
            cursor = next;
            while let Some((name, rest)) = segment {
                path.push(name.to_string());
                cursor = rest;
                segment = after_colon(rest).and_then(after_colon).and_then(|rest| rest.ident());
            }
            self.dependencies.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, &[], &item.vis);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if let Some((_, items)) = &item.content {
            self.inline_modules.push((item.ident.to_string(), Self::parse(&self.file, items)));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.dependencies.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_paths_in_tokens(syn::buffer::TokenBuffer::new2(call.tokens.clone()).begin());
        visit::visit_macro(self, call);
    }

    /// The path in `pub(in path)` is not an import.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn after_colon(cursor: syn::buffer::Cursor) -> Option<syn::buffer::Cursor> {
    cursor.punct().filter(|(mark, _)| mark.as_char() == ':').map(|(_, rest)| rest)
}

fn child(path: &[String], name: &str) -> ItemPath {
    [path, &[name.into()]].concat()
}

fn item_name(item: &syn::Item) -> Option<&syn::Ident> {
    match item {
        syn::Item::Const(item) => Some(&item.ident),
        syn::Item::Enum(item) => Some(&item.ident),
        syn::Item::Fn(item) => Some(&item.sig.ident),
        syn::Item::Macro(item) => item.ident.as_ref(),
        syn::Item::Static(item) => Some(&item.ident),
        syn::Item::Struct(item) => Some(&item.ident),
        syn::Item::Trait(item) => Some(&item.ident),
        syn::Item::Type(item) => Some(&item.ident),
        syn::Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// Which files use an item that another file defines. Re-exports are followed to the definition.
///
/// It sees paths and not types, so it misses a method that is called on a value whose type the file never names.
struct ImportGraph {
    modules: BTreeMap<ItemPath, Module>,
}

impl ImportGraph {
    /// Each source is a path that starts with `src/`, and the file's text.
    fn new(sources: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut graph = Self { modules: BTreeMap::new() };
        for (file, text) in sources {
            let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
            let stem = file.trim_end_matches(".rs").trim_end_matches("/mod").replacen("src/lib", "src", 1);
            let path = stem.replacen("src", "crate", 1).split('/').map(String::from).collect();
            graph.insert(path, Module::parse(&file, &syntax.items));
        }
        graph
    }

    fn insert(&mut self, path: ItemPath, mut module: Module) {
        for (name, inner) in std::mem::take(&mut module.inline_modules) {
            self.insert(child(&path, &name), inner);
        }
        self.modules.insert(path, module);
    }

    /// The modules that define what `path` names, when it is written in the module `scope`.
    /// `visited` ends the search where globs or imports lead back to a path that is being resolved.
    fn resolve(&self, scope: &[String], path: &[String], visited: &mut BTreeSet<[ItemPath; 2]>) -> Vec<&Module> {
        let (Some((name, rest)), Some(module)) = (path.split_first(), self.modules.get(scope)) else {
            return Vec::new();
        };
        if !visited.insert([scope.to_vec(), path.to_vec()]) {
            return Vec::new();
        }
        let inner = match name.as_str() {
            "crate" => scope[..1].to_vec(),
            "self" => scope.to_vec(),
            "super" => scope[..scope.len() - 1].to_vec(),
            _ => child(scope, name),
        };
        if self.modules.contains_key(&inner) && !rest.is_empty() {
            return self.resolve(&inner, rest, visited);
        }
        if module.items.contains(name) {
            return vec![module];
        }
        // `use image::image;` does not refer to itself, and a glob cannot supply the start of its own path.
        let imports = module.imports.iter().filter(|(alias, target)| alias == name && target[0] != *name);
        let mut targets: Vec<_> = imports.map(|(_, target)| [target, rest].concat()).collect();
        if targets.is_empty() {
            let globs = module.globs.iter().filter(|glob| self.is_local(scope, &glob[0]));
            targets = globs.map(|glob| [glob, path].concat()).collect();
        }
        targets.iter().flat_map(|target| self.resolve(scope, target, visited)).collect()
    }

    /// Whether a path that starts with `name` is known to stay within the crate.
    fn is_local(&self, scope: &[String], name: &str) -> bool {
        matches!(name, "crate" | "self" | "super") || self.modules.contains_key(&child(scope, name))
    }

    fn edges(&self, folder: &str) -> BTreeMap<&str, BTreeSet<&str>> {
        let is_inside = |module: &Module| Path::new(&module.file).starts_with(folder);
        let mut edges: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (scope, module) in self.modules.iter().filter(|(_, module)| is_inside(module)) {
            let used = module.dependencies.iter().flat_map(|path| self.resolve(scope, path, &mut BTreeSet::new()));
            let others = used.filter(|other| is_inside(other) && other.file != module.file);
            edges.entry(&module.file).or_default().extend(others.map(|other| other.file.as_str()));
        }
        edges
    }

    /// The files of one cycle within `folder`, each importing the next and the last importing the first.
    fn find_cycle(&self, folder: &str) -> Option<Vec<&str>> {
        let mut edges = self.edges(folder);
        assert!(!edges.is_empty(), "{folder} has no Rust files");
        // A file that imports no remaining file is in no cycle. Every file that is left leads into one.
        while let Some((&leaf, _)) = edges.iter().find(|(_, imports)| imports.is_empty()) {
            edges.remove(leaf);
            edges.values_mut().for_each(|imports| _ = imports.remove(leaf));
        }
        let mut trail = vec![*edges.keys().next()?];
        loop {
            let next = *edges[trail.last()?].first()?;
            if let Some(start) = trail.iter().position(|&file| file == next) {
                return Some(trail.split_off(start));
            }
            trail.push(next);
        }
    }
}

/// The files directly in a folder of the repository, and its subfolders.
fn list(folder: &str) -> (Vec<String>, Vec<String>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = root.join(folder).read_dir().unwrap_or_else(|error| panic!("{folder}: {error}"));
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let paths = names.filter(|name| !name.starts_with('.')).map(|name| format!("{folder}/{name}"));
    paths.partition(|path| root.join(path).is_file())
}

fn rust_sources(folder: &str) -> Vec<(String, String)> {
    let (files, subfolders) = list(folder);
    let read = |file: String| {
        let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&file)).unwrap();
        (file, text)
    };
    let own = files.into_iter().filter(|file| file.ends_with(".rs")).map(read);
    own.chain(subfolders.iter().flat_map(|subfolder| rust_sources(subfolder))).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph = ImportGraph::new(rust_sources("src"));
    for folder in ACYCLIC_FOLDERS {
        assert_eq!(graph.find_cycle(folder), None, "each of these files imports the next, and the last the first");
    }
}

#[test]
fn folders_have_few_loose_files() {
    for folder in GROUPED_FOLDERS {
        let (files, _) = list(folder);
        assert!(files.len() <= MAX_LOOSE_FILES, "move some of these into subfolders: {files:#?}");
    }
}

/// The cycle in a crate whose folder `src/m` has these three files. Its names are joined with spaces.
fn cycle_among(mod_rs: &str, a_rs: &str, b_rs: &str) -> Option<String> {
    let files = [("src/lib.rs", "mod m;"), ("src/m/mod.rs", mod_rs), ("src/m/a.rs", a_rs), ("src/m/b.rs", b_rs)];
    let graph = ImportGraph::new(files.map(|(file, text)| (file.into(), text.into())));
    graph.find_cycle("src/m").map(|files| files.join(" ").replace("src/m/", ""))
}

#[test]
fn a_cycle_is_found_however_the_import_is_written() {
    let mod_rs = "mod a; mod b; pub use a::A; pub use a::A as Renamed; pub use a::*;";
    let a_rs = "use super::b::B; pub struct A(B); pub fn make() {}";
    assert_eq!(cycle_among(mod_rs, a_rs, "pub struct B;"), None);
    for import in [
        "use super::a::A;",
        "use crate::m::{a::{self, A}};",
        "use super::A;",
        "use super::Renamed as Other;",
        "use super::make;",
        "use super::*; fn f(_: A) {}",
        "use super::a; fn f() { a::make() }",
        "fn f() { use super::a::make; }",
        "fn f() -> Vec<crate::m::A> { Vec::new() }",
        "fn f() { assert!(Some(super::a::make()).is_some()) }",
        "mod inner { use super::super::A; }",
    ] {
        let b_rs = format!("pub struct B; {import}");
        assert_eq!(cycle_among(mod_rs, a_rs, &b_rs).as_deref(), Some("a.rs b.rs"), "{import}");
    }
}

#[test]
fn a_mod_file_is_in_a_cycle_only_if_it_uses_a_child_that_uses_its_items() {
    let a_rs = "use super::Shared; pub fn run(_: Shared) {}";
    assert_eq!(cycle_among("mod a; mod b; pub use a::run; pub use b::Shared;", a_rs, "pub struct Shared;"), None);
    assert_eq!(cycle_among("mod a; pub use a::run; pub struct Shared;", a_rs, ""), None);
    let calls_child = "mod a; pub struct Shared; fn start() { a::run(Shared) }";
    assert_eq!(cycle_among(calls_child, a_rs, "").as_deref(), Some("a.rs mod.rs"));
}
