//! `--algo`, `--heuristic` and `--weight`.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command};
use search_core::solver::{Method, Strategy, Unfit};

use crate::failure::Failure;
use crate::puzzle::Format;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Strategy")]
pub(crate) struct MethodArgs {
    /// The search algorithm [default: the fastest exact one for the puzzle]
    #[arg(long, value_parser = StrategyParser)]
    pub(crate) algo: Option<Strategy>,
    /// The heuristic of an informed algorithm, such as manhattan or none [default: best]
    #[arg(long, value_name = "NAME")]
    pub(crate) heuristic: Option<String>,
    /// Weighted A*, with f = g + W * h. Above 1 the result need not be shortest
    #[arg(long, value_name = "W", value_parser = weight, allow_negative_numbers = true)]
    pub(crate) weight: Option<Strategy>,
}

impl MethodArgs {
    /// What the options ask of `format`, if it offers that.
    pub(crate) fn choose(&self, format: &Format) -> Result<Method, Failure> {
        if let Some(algo) = self.algo.filter(|&a| a != Strategy::AStar && self.weight.is_some()) {
            return Err(Failure::usage(format!("--weight is for astar, not {algo}")));
        }
        let method = format.methods.choose(self.weight.or(self.algo), self.heuristic.as_deref());
        method.map_err(|error| unfit(error, format))
    }
}

/// Says what `format` offers in place of a choice that does not fit it.
pub(crate) fn unfit(error: Unfit, format: &Format) -> Failure {
    let (wanted, offered) = match error {
        Unfit::Strategy(strategy) => {
            let offered = format.methods.strategies;
            let variants = Strategy::ALL
                .iter()
                .filter(|s| !offered.contains(s) && offered.contains(&s.family()));
            let names = offered.iter().chain(variants).map(|offered| offered.name());
            (format!("--algo {}", strategy.name()), names.collect())
        }
        Unfit::Heuristic(name) => {
            (format!("--heuristic {name}"), format.methods.heuristics.to_vec())
        }
        other => return other.into(),
    };
    let (name, offered) = (format.name, offered.join(", "));
    Failure::usage(format!("{wanted} does not fit {name}; these do: {offered}"))
}

/// Parses a weight, as the A* that has it.
pub(crate) fn weight(text: &str) -> Result<Strategy, &'static str> {
    text.parse().ok().and_then(Strategy::weighted).ok_or("a weight is a number of at least 1")
}

/// Parses whatever [`Strategy`] does, and lists the plain names in help and errors.
#[derive(Clone)]
pub(crate) struct StrategyParser;

impl TypedValueParser for StrategyParser {
    type Value = Strategy;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Strategy, clap::Error> {
        value.to_string_lossy().parse().or_else(|_| {
            let names = PossibleValuesParser::new(Strategy::ALL.iter().map(|known| known.name()));
            names.try_map(|name| name.parse()).parse_ref(command, arg, value)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let described =
            |known: &Strategy| PossibleValue::new(known.name()).help(known.description());
        Some(Box::new(Strategy::ALL.iter().map(described)))
    }
}
