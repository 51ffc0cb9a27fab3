//! Shortens WGSL for a release. The minifiers on crates.io take whole modules, and our files are linked at run time.

use std::collections::{BTreeMap, BTreeSet};

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words, and every other character by itself. Spaces are left out.
fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let end = if is_word(first) { rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()) } else { 1 };
        tokens.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    tokens
}

/// A short name for each name that the shaders declare, unless Rust or WGSL knows it too.
pub fn short_names(all_code: &str) -> BTreeMap<&str, String> {
    let tokens = tokens(all_code);
    let (mut declared, mut callable, mut called) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut kept = BTreeSet::from(["default"]);
    for window in tokens.windows(4) {
        match *window {
            ["@", "vertex" | "fragment", "fn", name] | [_, "override" | "@", name, _] => _ = kept.insert(name),
            ["@", "builtin" | "interpolate", "(", name] | [_, "var" | "ptr", "<", name] => _ = kept.insert(name),
            [_, "fn" | "struct", name, _] => _ = callable.insert(name),
            [_, "let" | "var" | "const", name, _] | [_, _, name, ":"] => _ = declared.insert(name),
            [_, _, name, "("] => _ = called.insert(name),
            _ => {}
        }
    }
    // A variable may have the name of a built-in function, and a member that of a swizzle.
    kept.extend(called.difference(&callable));
    let is_swizzle = |name: &str| ["xyzw", "rgba"].iter().any(|set| name.chars().all(|letter| set.contains(letter)));
    let can_change = |name: &str| name.starts_with(char::is_alphabetic) && !kept.contains(name) && !is_swizzle(name);

    // No keyword is this short and starts with a capital.
    let seconds = || ('a'..='z').chain('A'..='Z').chain('0'..='9');
    let unused = ('A'..='Z').flat_map(|first| seconds().map(move |second| format!("{first}{second}")));
    let mut unused = unused.filter(|name| !tokens.contains(&name.as_str()));
    let mut names = BTreeMap::new();
    for &name in tokens.iter().filter(|&name| (declared.contains(name) || callable.contains(name)) && can_change(name))
    {
        if !names.contains_key(name) {
            names.extend(unused.next().map(|short| (name, short)));
        }
    }
    names
}

pub fn minify(code: &str, names: &BTreeMap<&str, String>) -> String {
    let mut short = String::new();
    for line in code.lines() {
        let is_override = line.starts_with("override ");
        // Linking finds an override by its line and its spaces.
        if is_override && !short.is_empty() && !short.ends_with('\n') {
            short.push('\n');
        }
        for part in line.split(' ') {
            let [last, next] = [short.chars().last(), part.chars().next()].map(|letter| letter.unwrap_or('\n'));
            let is_operator = |letter: char| "+-*/%&|^<>=!".contains(letter);
            let would_join = is_word(last) && is_word(next) || is_operator(last) && is_operator(next);
            if would_join || is_override && last != '\n' {
                short.push(' ');
            }
            short.extend(tokens(part).into_iter().map(|token| names.get(token).map_or(token, String::as_str)));
        }
        if is_override {
            short.push('\n');
        }
    }
    short
}
