//! Reads which of the crate's files uses which, by the paths that it names. Test code doesn't count.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};

/// Such as `["runtime", "pool"]`.
pub type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// The names that it defines.
    items: BTreeSet<String>,
    /// The names that `use` brings in, with their paths as written.
    imports: BTreeMap<String, Vec<String>>,
    globs: Vec<Vec<String>>,
    /// Every path in it, but for those that it only exports again.
    mentions: Vec<Vec<String>>,
    /// The modules that it declares, and that have files.
    children: Vec<String>,
    /// How many inline modules the visitor is in.
    depth: usize,
}

pub struct Crate(BTreeMap<ModulePath, Module>);

/// One file's use of something in another.
pub struct Dependency {
    pub user: ModulePath,
    /// The module that the path names first, which may only export the thing again.
    pub named: ModulePath,
    pub definer: ModulePath,
}

impl Crate {
    /// `read` gives a file's text by its path below the crate's root.
    pub fn parse(read: &dyn Fn(&Path) -> Option<String>) -> Crate {
        let (mut modules, mut pending) = (BTreeMap::new(), vec![ModulePath::new()]);
        while let Some(path) = pending.pop() {
            let stem = path.join("/");
            let files =
                if path.is_empty() { vec!["lib.rs".into()] } else { vec![format!("{stem}.rs"), stem + "/mod.rs"] };
            let text = files.iter().find_map(|file| read(file.as_ref())).unwrap_or_else(|| panic!("no {files:?}"));
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&text).unwrap_or_else(|error| panic!("{files:?}: {error}")));
            pending.extend(module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()));
            modules.insert(path, module);
        }
        Crate(modules)
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut all = Vec::new();
        for (user, module) in &self.0 {
            for (named, definer) in module.mentions.iter().filter_map(|path| self.resolve(user, path, &mut Vec::new()))
            {
                if definer != *user {
                    all.push(Dependency { user: user.clone(), named, definer });
                }
            }
        }
        all
    }

    /// The module that `path` names, as seen from `start`, and the one that defines its item. `None` for a path that
    /// leaves the crate. `globs` are those that are being searched, which may import each other.
    fn resolve(
        &self,
        start: &ModulePath,
        path: &[String],
        globs: &mut Vec<ModulePath>,
    ) -> Option<(ModulePath, ModulePath)> {
        let mut at = start.clone();
        for (index, name) in path.iter().enumerate() {
            let module = &self.0[&at];
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if module.children.contains(name)
                    && (index + 1 < path.len() || !module.imports.contains_key(name)) =>
                {
                    at.push(name.clone())
                }
                _ if module.items.contains(name) => break,
                _ => {
                    let (named, definer) = self.follow_import(&at, &path[index..], globs).or_else(|| {
                        // What a macro defines is not among the items.
                        (index > 0 && !module.imports.contains_key(name)).then(|| (at.clone(), at.clone()))
                    })?;
                    return Some((if index == 0 { named } else { at }, definer));
                }
            }
        }
        Some((at.clone(), at))
    }

    fn follow_import(
        &self,
        at: &ModulePath,
        path: &[String],
        globs: &mut Vec<ModulePath>,
    ) -> Option<(ModulePath, ModulePath)> {
        let module = &self.0[at];
        if let Some(imported) = module.imports.get(&path[0]) {
            // In `use libc::{self}`, the name stands for itself.
            let is_foreign = imported[0] == path[0] && !module.children.contains(&path[0]);
            let whole = [imported, &path[1..]].concat();
            return match is_foreign {
                true => None,
                false if imported[0] == path[0] => self.resolve(&[&at[..], &whole[..1]].concat(), &whole[1..], globs),
                false => self.resolve(at, &whole, globs),
            };
        }
        if globs.contains(at) {
            return None;
        }
        globs.push(at.clone());
        let found = module.globs.iter().find_map(|glob| {
            let (_, source) = self.resolve(at, glob, globs)?;
            self.resolve(&source, path, globs).map(|(_, definer)| (source, definer))
        });
        globs.pop();
        found
    }
}

impl Module {
    fn add_use(&mut self, tree: &syn::UseTree, mut path: Vec<String>, is_exported: bool) {
        let (last, name) = match tree {
            syn::UseTree::Path(tree) => {
                path.push(tree.ident.to_string());
                return self.add_use(&tree.tree, path, is_exported);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_exported));
            }
            syn::UseTree::Glob(_) => return self.globs.push(self.seen_from_file(path)),
            syn::UseTree::Name(tree) => (&tree.ident, None),
            syn::UseTree::Rename(tree) => (&tree.ident, Some(tree.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        let name = name.unwrap_or_else(|| path[path.len() - 1].clone());
        let path = self.seen_from_file(path);
        // An export from another folder still counts, so that it can't get round the layers.
        if !is_exported || path[0] == "crate" {
            self.mentions.push(path.clone());
        }
        if self.depth == 0 {
            self.imports.insert(name, path);
        }
    }

    /// In an inline module, `super` is the file itself.
    fn seen_from_file(&self, mut path: Vec<String>) -> Vec<String> {
        path.iter_mut().take(self.depth).filter(|name| *name == "super").for_each(|name| *name = "self".into());
        path
    }

    /// A macro's arguments need not be Rust, so each run of names with `::` between them counts as a path.
    fn scan(&mut self, prefix: &[String], tokens: TokenStream) {
        let (mut path, mut colons, mut follows_dot) = (Vec::new(), 0, false);
        for token in tokens {
            match &token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) if colons == 2 => {
                    path.push(name.to_string());
                    colons = 0;
                }
                TokenTree::Group(group) if colons == 2 => {
                    self.scan(&std::mem::take(&mut path), group.stream());
                    colons = 0;
                }
                _ => {
                    self.mention(std::mem::take(&mut path));
                    match &token {
                        TokenTree::Ident(name) if !follows_dot => path = [prefix, &[name.to_string()]].concat(),
                        TokenTree::Group(group) => self.scan(&[], group.stream()),
                        _ => {}
                    }
                    colons = 0;
                }
            }
            follows_dot = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '.');
        }
        self.mention(path);
    }

    fn mention(&mut self, path: Vec<String>) {
        // A lone lower-case name is more likely a variable than a module or an imported function, whose `use` counts.
        if path.len() > 1 || path.first().is_some_and(|name| name.starts_with(char::is_uppercase)) {
            self.mentions.push(self.seen_from_file(path));
        }
    }
}

fn is_test(attributes: &[syn::Attribute]) -> bool {
    let is_cfg_test = |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string() == "test";
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(is_cfg_test))
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::*;
        let (attributes, name) = match item {
            Const(it) => (&it.attrs[..], Some(&it.ident)),
            Enum(it) => (&it.attrs[..], Some(&it.ident)),
            Fn(it) => (&it.attrs[..], Some(&it.sig.ident)),
            Static(it) => (&it.attrs[..], Some(&it.ident)),
            Struct(it) => (&it.attrs[..], Some(&it.ident)),
            Trait(it) => (&it.attrs[..], Some(&it.ident)),
            Type(it) => (&it.attrs[..], Some(&it.ident)),
            Macro(it) => (&it.attrs[..], it.ident.as_ref()),
            Mod(it) => (&it.attrs[..], it.content.as_ref().map(|_| &it.ident)),
            Impl(it) => (&it.attrs[..], None),
            Use(it) => (&it.attrs[..], None),
            _ => (&[][..], None),
        };
        if is_test(attributes) {
            return;
        }
        self.items.extend(name.map(ToString::to_string));
        match item {
            Use(it) => self.add_use(&it.tree, Vec::new(), !matches!(it.vis, syn::Visibility::Inherited)),
            Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            Mod(_) => {
                self.depth += 1;
                visit::visit_item(self, item);
                self.depth -= 1;
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.mention(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.scan(&[], call.tokens.clone());
        visit::visit_macro(self, call);
    }

    /// `pub(in crate::x)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
