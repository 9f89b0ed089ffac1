//! Room graphs in Graphviz's DOT language. The words of each label name its rules.

mod graph;
mod tokens;

use graph::{Attributes, Graph};
use tokens::{Kind, Tokens};

use super::{
    ReadError,
    legend::{Legend, Table},
    source::{MAX_BYTES, MAX_LEVELS, fault},
};
use crate::{
    Level, Rules,
    model::{Builder, Fault, Mark, Stack},
};

/// Whether `text` begins as a graph does.
pub(super) fn begins(text: &str) -> bool {
    text.contains('{')
        && Tokens::new(text)
            .is_ok_and(|tokens| ["strict", "digraph", "graph"].iter().any(|w| tokens.is(w)))
}

/// Each graph of the file is a level.
pub(super) fn read(text: &str, rules: &Rules) -> Result<Vec<Level>, ReadError> {
    let (mut tokens, mut levels) = (Tokens::new(text)?, Vec::new());
    while levels.is_empty() || tokens.next != Kind::End {
        if levels.len() == MAX_LEVELS {
            return Err(tokens.fault(format!("there are over {MAX_LEVELS} graphs")));
        }
        levels.push(level(text, &Graph::parse(&mut tokens)?, rules)?);
        tokens.take(";")?;
    }
    Ok(levels)
}

fn label(attributes: &Attributes) -> &str {
    // Graphviz writes `\N`, the node's own name, where a node has no label.
    attributes.label.as_ref().map(|label| &*label.text).filter(|&text| text != "\\N").unwrap_or("")
}

fn level(text: &str, graph: &Graph, rules: &Rules) -> Result<Level, ReadError> {
    let located = |error: Fault| {
        let label = error.place.and_then(|place| graph.nodes[place as usize].1.label.as_ref());
        let at = label.map_or(&graph.span, |label| &label.span).start;
        error.located(|cause| fault(text, at..at, cause))
    };
    // One label can stand for those of many nodes or edges.
    let all = graph.nodes.iter().map(|node| &node.1).chain(graph.edges.iter().map(|edge| &edge.2));
    if all.map(|attributes| label(attributes).len()).sum::<usize>() > MAX_BYTES {
        return Err(located(format!("the labels come to over {} MiB", MAX_BYTES >> 20).into()));
    }
    let rooms = graph.nodes.iter().map(|(id, node)| (id.to_string(), label(node).to_owned()));
    let (mut builder, mut legend) = (Builder::graph(rules, rooms), Legend::new(rules));
    let mut things = 0..;
    let mut stack_of = |table, attributes: &Attributes, builder: &mut Builder| {
        let lines = ["\\n", "\\l", "\\r"].iter();
        let words = lines.fold(label(attributes).to_owned(), |words, end| words.replace(end, " "));
        let span = attributes.label.as_ref().map_or(0..0, |label| label.span.clone());
        let mut stack: Stack = Builder::EMPTY;
        for word in words.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            let blame = |cause| {
                let found = text[span.clone()].find(word).map(|at| span.start + at);
                fault(text, found.map_or(span.clone(), |at| at..at + word.len()), cause)
            };
            for rule in legend.rules(table, &[word], blame) {
                let thing = things.next().filter(|_| !rules.list[rule].gives.is_empty());
                stack = builder.push(stack, Mark { rule, thing }).map_err(located)?;
            }
        }
        Ok::<_, ReadError>(stack)
    };
    for (place, (_, node)) in graph.nodes.iter().enumerate() {
        builder.places[place] = stack_of(Table::Legend, node, &mut builder)?;
    }
    for (tail, head, edge) in &graph.edges {
        let stack = stack_of(Table::Passages, edge, &mut builder)?;
        builder.passage(*tail, *head, stack, label(edge));
        if !graph.is_directed || edge.is_two_way == Some(true) {
            builder.passage(*head, *tail, stack, label(edge));
        }
    }
    legend.finish()?;
    builder.build(graph.name.clone()).map_err(located)
}
