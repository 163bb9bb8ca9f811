//! The names of gadgets, variables and constraints, kept as one tree of path segments.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Label(u32);

impl Label {
    pub(crate) const ROOT: Self = Self(0);
}

#[derive(Default)]
pub(crate) struct Labels {
    /// Parent and name of the label numbered one more than the position.
    nodes: Vec<(Label, &'static str)>,
    known: HashMap<(Label, &'static str), Label>,
    /// Gadgets ask for one name many times in a row.
    latest: Option<Label>,
}

impl Labels {
    pub(crate) fn child(&mut self, parent: Label, name: &'static str) -> Label {
        if let Some(latest) = self.latest
            && self.node(latest) == Some((parent, name))
        {
            return latest;
        }
        let label = *self.known.entry((parent, name)).or_insert_with(|| {
            self.nodes.push((parent, name));
            Label(self.nodes.len() as u32)
        });
        self.latest = Some(label);
        label
    }

    pub(crate) fn parent(&self, label: Label) -> Label {
        self.node(label).map_or(Label::ROOT, |(parent, _)| parent)
    }

    pub(crate) fn path(&self, mut label: Label) -> String {
        let mut names = Vec::new();
        while let Some((parent, name)) = self.node(label) {
            names.push(name);
            label = parent;
        }
        names.reverse();
        names.join("/")
    }

    /// The labels whose path ends with the segments of `suffix`.
    pub(crate) fn ending_with(&self, suffix: &str) -> Vec<Label> {
        let all = (1..=self.nodes.len() as u32).map(Label);
        all.filter(|&label| ends_with(&self.path(label), suffix)).collect()
    }

    fn node(&self, label: Label) -> Option<(Label, &'static str)> {
        self.nodes.get((label.0 as usize).checked_sub(1)?).copied()
    }
}

/// Whether the last whole segments of `path` are those of `suffix`.
pub(crate) fn ends_with(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Whether the segments of `part` occur together in `path`.
pub(crate) fn contains(path: &str, part: &str) -> bool {
    format!("/{path}/").contains(&format!("/{part}/"))
}
