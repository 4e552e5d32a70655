//! Tests that imports run one way: between the top-level modules, between the editor's folders, and among the
//! files of any one folder. `docs/architecture.md` has the order, and these tests read it from there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::visit::Visit;

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

/// A path from the crate's root, such as `["editor", "model", "Action"]`.
type ItemPath = Vec<String>;

/// One source file, without its tests.
struct Module {
    path: ItemPath,
    file: PathBuf,
    /// Every path that the file imports or spells out. Those into other crates are left as they are.
    paths: Vec<ItemPath>,
}

#[derive(Default)]
struct PathCollector {
    paths: Vec<ItemPath>,
}

impl PathCollector {
    fn add_use_tree(&mut self, tree: &syn::UseTree, mut prefix: ItemPath) {
        match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add_use_tree(&path.tree, prefix);
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                if ident != "self" {
                    prefix.push(ident.to_string());
                }
                self.paths.push(prefix);
            }
            syn::UseTree::Glob(_) => self.paths.push(prefix),
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use_tree(item, prefix.clone());
                }
            }
        }
    }
}

impl Visit<'_> for PathCollector {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            syn::visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use_tree(&item.tree, Vec::new());
    }

    /// `pub(super)` and `pub(in ..)` import nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    /// The arguments of macros such as `ensure!` and `vec!` are expressions too.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let parser = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        for argument in call.parse_body_with(parser).iter().flatten() {
            self.visit_expr(argument);
        }
        syn::visit::visit_macro(self, call);
    }
}

impl Module {
    fn parse(path: ItemPath, file: PathBuf, source: &str) -> Self {
        let mut collector = PathCollector::default();
        collector.visit_file(&syn::parse_file(source).unwrap());
        Self { path, file, paths: collector.paths }
    }

    /// The paths into this crate, from its root.
    fn imports(&self) -> Vec<ItemPath> {
        let mut imports = Vec::new();
        for path in &self.paths {
            let levels_up = path.iter().take_while(|segment| *segment == "super").count();
            match path[0].as_str() {
                "crate" => imports.push(path[1..].to_vec()),
                "super" => {
                    imports.push([&self.path[..self.path.len() - levels_up], &path[levels_up..]].concat())
                }
                _ => {}
            }
        }
        imports
    }

    fn uses_crate(&self, name: &str) -> bool {
        self.paths.iter().any(|path| path[0] == name)
    }
}

fn read_modules(folder: &Path, parent: &[String], modules: &mut Vec<Module>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap();
        if ["tests", "testing", "lib", "main"].contains(&name) {
            continue;
        }
        let mut path = parent.to_vec();
        if name != "mod" {
            path.push(name.into());
        }
        if file.is_dir() {
            read_modules(&file, &path, modules);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(&file).unwrap();
            modules.push(Module::parse(path, file, &source));
        }
    }
}

fn all_modules() -> Vec<Module> {
    let mut modules = Vec::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut modules);
    modules
}

/// The names in the first column of the table under a heading, each with the number of its row.
fn rows_under(heading: &str) -> BTreeMap<String, usize> {
    let section = ARCHITECTURE.lines().skip_while(|line| *line != heading);
    let table = section.skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        let first_column = line.split('|').nth(1).unwrap();
        for name in first_column.split('`').skip(1).step_by(2) {
            rows.insert(name.to_owned(), row);
        }
    }
    rows
}

/// The imports, among the children of `parent`, of a child that is not in an earlier row.
/// The children in the first row are small helpers, which may import one another.
fn upward_imports(modules: &[Module], parent: &[&str], rows: &BTreeMap<String, usize>) -> Vec<String> {
    let first_row = rows.values().min();
    let mut found = Vec::new();
    for module in modules {
        let Some(own) = child_of(parent, &module.path) else { continue };
        for import in module.imports() {
            let Some(target) = child_of(parent, &import) else { continue };
            let is_earlier = rows.get(target).is_some_and(|row| *row < rows[own] || Some(row) == first_row);
            if target != own && !is_earlier {
                found.push(format!("{} imports {}", module.file.display(), import.join("::")));
            }
        }
    }
    found
}

/// The segment of `path` that follows `parent`, if it lies within it.
fn child_of<'a>(parent: &[impl AsRef<str>], path: &'a [String]) -> Option<&'a str> {
    let is_within = parent.iter().zip(path).all(|(outer, segment)| outer.as_ref() == segment);
    if is_within { path.get(parent.len()).map(String::as_str) } else { None }
}

fn children_of<'a>(parent: &[impl AsRef<str>], modules: &'a [Module]) -> BTreeSet<&'a str> {
    modules.iter().filter_map(|module| child_of(parent, &module.path)).collect()
}

fn assert_follows_table(heading: &str, parent: &[&str]) {
    let modules = all_modules();
    let rows = rows_under(heading);
    let listed: BTreeSet<_> = rows.keys().map(String::as_str).collect();
    assert_eq!(children_of(parent, &modules), listed, "the table under \"{heading}\" must list the tree");
    assert_eq!(upward_imports(&modules, parent, &rows), Vec::<String>::new());
}

/// The circles of imports among the files and subfolders of one folder. `folder` is its `mod.rs`.
fn circles_in(folder: &Module, modules: &[Module]) -> Vec<String> {
    const MOD_FILE: &str = "mod.rs";
    let children = children_of(&folder.path, modules);
    let mut reexported_from = BTreeMap::new();
    for path in &folder.paths {
        let path = path.strip_prefix(&["self".to_owned()]).unwrap_or(path);
        if let Some(&child) = children.get(path[0].as_str()) {
            reexported_from.insert(path[path.len() - 1].as_str(), child);
        }
    }
    let mut graph = DiGraphMap::<&str, ()>::new();
    for module in modules {
        let Some(own) = child_of(&folder.path, &module.path) else { continue };
        graph.add_edge(MOD_FILE, own, ());
        for import in module.imports() {
            let Some(name) = child_of(&folder.path, &import) else { continue };
            let target = children.get(name).or(reexported_from.get(name)).copied().unwrap_or(MOD_FILE);
            graph.add_edge(own, target, ());
        }
    }
    let circles = tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1);
    circles.map(|members| format!("{}: {}", folder.path.join("/"), members.join(", "))).collect()
}

fn circles(modules: &[Module]) -> Vec<String> {
    modules.iter().flat_map(|folder| circles_in(folder, modules)).collect()
}

#[test]
fn a_top_level_module_imports_only_those_listed_before_it() {
    assert_follows_table("## The modules", &[]);
}

#[test]
fn a_folder_of_the_editor_imports_only_those_listed_before_it() {
    assert_follows_table("## The editor's folders", &["editor"]);
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_circle() {
    assert_eq!(circles(&all_modules()), Vec::<String>::new());
}

#[test]
fn only_the_editor_knows_egui_and_its_widgets_know_nothing_of_warren() {
    for module in all_modules() {
        let file = module.file.display();
        if module.path[0] != "editor" {
            assert!(!module.uses_crate("eframe") && !module.uses_crate("egui"), "{file} uses egui");
        }
        if module.path.starts_with(&["editor".into(), "ui".into()]) {
            for import in module.imports() {
                assert!(import.starts_with(&module.path[..2]), "{file} imports {}", import.join("::"));
            }
        }
    }
}

#[test]
fn no_module_before_formats_reads_json() {
    let rows = rows_under("## The modules");
    for module in all_modules() {
        let is_before_formats = rows[&module.path[0]] < rows["formats"];
        assert!(
            !(is_before_formats && module.uses_crate("serde_json")),
            "{} reads JSON",
            module.file.display()
        );
    }
}

#[test]
fn the_checks_find_an_upward_import_and_a_circle_however_they_are_written() {
    let module = |path: &str, source: &str| {
        Module::parse(path.split('/').map(String::from).collect(), path.into(), source)
    };
    let rows = BTreeMap::from([("base".to_owned(), 0), ("low".to_owned(), 1), ("high".to_owned(), 2)]);
    let upward_sources = [
        "use crate::{base, high::Thing};",
        "use super::super::high::*;",
        "fn f() { crate::high::g(); }",
        "fn f() { assert!(crate::high::g()); }",
    ];
    for source in upward_sources {
        assert_eq!(upward_imports(&[module("low/a", source)], &[], &rows).len(), 1, "{source}");
    }
    assert!(upward_imports(&[module("high", "use crate::low::Thing;")], &[], &rows).is_empty());

    let folder = |second_source: &str| {
        [
            module("f", "pub use a::A; pub use b::B;"),
            module("f/a", "use super::B;"),
            module("f/b", second_source),
        ]
    };
    assert_eq!(circles(&folder("")).len(), 0);
    assert_eq!(circles(&folder("use crate::f::A;")).len(), 1);
    assert_eq!(circles(&folder("use super::DefinedInModFile;")).len(), 1);
}
