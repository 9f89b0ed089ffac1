//! The grammar of DOT, read into the nodes, edges and labels that a level needs.

use std::{borrow::Cow, ops::Range, rc::Rc};

use foldhash::HashMap;

use super::tokens::{Kind, Tokens};
use crate::{Level, Place, format::ReadError};

/// The deepest that subgraphs may nest.
const MAX_NESTING: usize = 64;
const MAX_NODES: usize = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Label {
    pub(super) text: Rc<str>,
    pub(super) span: Range<usize>,
}

/// The attributes that matter. `None` leaves one as it was.
#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub(super) label: Option<Label>,
    /// Whether `dir` is `both`.
    pub(super) is_two_way: Option<bool>,
}

impl Attributes {
    fn or(self, defaults: &Self) -> Self {
        let label = self.label.or_else(|| defaults.label.clone());
        Self { label, is_two_way: self.is_two_way.or(defaults.is_two_way) }
    }
}

/// What `node [...]` and `edge [...]` have set in a subgraph.
#[derive(Clone, Default)]
struct Defaults {
    node: Attributes,
    edge: Attributes,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub(super) name: Option<String>,
    pub(super) span: Range<usize>,
    pub(super) is_directed: bool,
    pub(super) nodes: Vec<(Cow<'a, str>, Attributes)>,
    pub(super) edges: Vec<(Place, Place, Attributes)>,
    places: HashMap<Cow<'a, str>, Place>,
    /// In a `strict` graph, the one edge of each pair of nodes.
    strict_edges: Option<HashMap<(Place, Place), usize>>,
}

impl<'a> Graph<'a> {
    pub(super) fn parse(tokens: &mut Tokens<'a>) -> Result<Self, ReadError> {
        let mut graph = Self { span: tokens.span.clone(), ..Self::default() };
        graph.strict_edges = tokens.take("strict")?.then(HashMap::default);
        graph.is_directed = tokens.take("digraph")?;
        if !graph.is_directed && !tokens.take("graph")? {
            return Err(tokens.fault("`digraph` or `graph` should come here"));
        }
        if !tokens.is("{") {
            graph.name = Some(tokens.id()?.into_owned());
        }
        graph.block(tokens, Defaults::default(), 0)?;
        Ok(graph)
    }

    /// Reads statements in braces, and returns the nodes that they mention.
    fn block(
        &mut self,
        tokens: &mut Tokens<'a>,
        mut defaults: Defaults,
        depth: usize,
    ) -> Result<Vec<Place>, ReadError> {
        if depth > MAX_NESTING {
            return Err(tokens.fault(format!("subgraphs nest more than {MAX_NESTING} deep")));
        }
        tokens.expect("{")?;
        let mut mentioned = Vec::new();
        while !tokens.take("}")? {
            if tokens.take("node")? {
                defaults.node = attributes(tokens)?.or(&defaults.node);
            } else if tokens.take("edge")? {
                defaults.edge = attributes(tokens)?.or(&defaults.edge);
            } else if tokens.take("graph")? {
                attributes(tokens)?;
            } else if !tokens.take(";")? {
                mentioned.extend(self.statement(tokens, &defaults, depth)?);
            }
        }
        mentioned.sort_unstable();
        mentioned.dedup();
        Ok(mentioned)
    }

    /// Reads nodes, a subgraph or a chain of edges, and returns the nodes that it mentions.
    fn statement(
        &mut self,
        tokens: &mut Tokens<'a>,
        defaults: &Defaults,
        depth: usize,
    ) -> Result<Vec<Place>, ReadError> {
        let [arrow, wrong] = if self.is_directed { ["->", "--"] } else { ["--", "->"] };
        let mut ends = vec![self.operand(tokens, defaults, depth)?];
        while tokens.take(arrow)? {
            ends.push(self.operand(tokens, defaults, depth)?);
        }
        if tokens.is(wrong) {
            return Err(tokens.fault("a `digraph` has edges with `->`, and a `graph` with `--`"));
        }
        let own = attributes(tokens)?;
        for &node in ends.iter().flatten().filter(|_| ends.len() == 1) {
            let known = &mut self.nodes[node as usize].1;
            *known = own.clone().or(known);
        }
        for [tails, heads] in ends.array_windows() {
            if self.edges.len() + tails.len() * heads.len() > Level::MAX_PASSAGES {
                return Err(
                    tokens.fault(format!("there are more than {} edges", Level::MAX_PASSAGES))
                );
            }
            for &tail in tails {
                heads.iter().for_each(|&head| self.edge(tail, head, own.clone(), &defaults.edge));
            }
        }
        Ok(ends.concat())
    }

    fn operand(
        &mut self,
        tokens: &mut Tokens<'a>,
        defaults: &Defaults,
        depth: usize,
    ) -> Result<Vec<Place>, ReadError> {
        if tokens.take("subgraph")? || tokens.is("{") {
            if !tokens.is("{") {
                tokens.id()?;
            }
            return self.block(tokens, defaults.clone(), depth + 1);
        }
        let mut nodes = Vec::new();
        loop {
            let id = tokens.id()?;
            if tokens.take("=")? {
                // An attribute of the graph.
                return tokens.id().map(|_| nodes);
            }
            while tokens.take(":")? {
                tokens.id()?;
            }
            if self.nodes.len() == MAX_NODES && !self.places.contains_key(&id) {
                return Err(tokens.fault(format!("there are more than {MAX_NODES} nodes")));
            }
            nodes.push(*self.places.entry(id).or_insert_with_key(|id| {
                self.nodes.push((id.clone(), defaults.node.clone()));
                self.nodes.len() as Place - 1
            }));
            if !tokens.take(",")? {
                return Ok(nodes);
            }
        }
    }

    fn edge(&mut self, tail: Place, head: Place, own: Attributes, defaults: &Attributes) {
        let pair = if self.is_directed || tail < head { (tail, head) } else { (head, tail) };
        let new = self.edges.len();
        match self.strict_edges.as_mut().map_or(new, |edges| *edges.entry(pair).or_insert(new)) {
            index if index == new => self.edges.push((tail, head, own.or(defaults))),
            index => self.edges[index].2 = own.or(&self.edges[index].2),
        }
    }
}

fn attributes(tokens: &mut Tokens) -> Result<Attributes, ReadError> {
    let mut attributes = Attributes::default();
    while tokens.take("[")? {
        while !tokens.take("]")? {
            let key = tokens.id()?;
            tokens.expect("=")?;
            let (span, is_quoted) = (tokens.span.clone(), matches!(tokens.next, Kind::Quoted(_)));
            let value = tokens.id()?;
            match &*key {
                "label" => {
                    let span = if is_quoted { span.start + 1..span.end - 1 } else { span };
                    attributes.label = Some(Label { text: value.into(), span });
                }
                "dir" => attributes.is_two_way = Some(value == "both"),
                _ => {}
            }
            _ = tokens.take(",")? || tokens.take(";")?;
        }
    }
    Ok(attributes)
}
