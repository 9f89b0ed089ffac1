//! What a player has done, and what follows from it.
//!
//! A state keeps no inventory. It keeps one bit for each *fact*: a pickup that is taken, a door
//! that is open, a flag that is set. The amount of an item is a weighted sum of those bits.

use std::hash::{Hash, Hasher};

use super::{Amounts, Name, RuleId};

/// The index of a fact.
pub(crate) type Fact = usize;

/// A set of facts. The first 64 take no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Facts {
    first: u64,
    rest: Option<Box<[u64]>>,
}

impl Hash for Facts {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.first);
        if let Some(rest) = &self.rest {
            rest.hash(hasher);
        }
    }
}

impl Facts {
    /// The empty set, with room for `count` facts.
    pub(crate) fn none_of(count: usize) -> Self {
        Self { first: 0, rest: (count > 64).then(|| vec![0; (count - 1) / 64].into()) }
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        match &self.rest {
            Some(rest) if index > 0 => rest[index - 1],
            _ => self.first,
        }
    }

    #[inline]
    pub(crate) fn has(&self, fact: Fact) -> bool {
        self.word(fact / 64) >> (fact % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, fact: Fact, value: bool) {
        let word = match &mut self.rest {
            Some(rest) if fact >= 64 => &mut rest[fact / 64 - 1],
            _ => &mut self.first,
        };
        *word = *word & !(1 << (fact % 64)) | u64::from(value) << (fact % 64);
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.rest.as_deref().map_or(0, size_of_val)
    }
}

/// One thing that entering a place or a passage does. They sort in the order in which they apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effect {
    Needs(RuleId),
    Spends(Fact),
    Gives(Fact),
    Sets(Fact),
    Clears(Fact),
    Toggles(Fact),
}

/// What one fact means.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    /// What it adds to the inventory. For a door the amounts are negative.
    pub(crate) amounts: Amounts,
    /// For a door between two rooms: the same door, opened at another price.
    pub(crate) twins: Vec<Fact>,
}

/// The facts of one word that each add `amount` of an item.
#[derive(Clone, Debug)]
struct Term {
    word: usize,
    mask: u64,
    amount: i64,
}

/// The facts of a level, and the sums that give the inventory.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub(crate) meanings: Vec<Meaning>,
    /// For each name, the amount at the outset.
    pub(crate) initial: Vec<i64>,
    terms: Vec<Vec<Term>>,
}

impl Ledger {
    pub(crate) fn new(names: usize, inventory: &Amounts) -> Self {
        let mut initial = vec![0; names];
        inventory.iter().for_each(|&(name, amount)| initial[name] = amount);
        Self { meanings: Vec::new(), initial, terms: vec![Vec::new(); names] }
    }

    /// A new fact that adds `amounts` while it holds.
    pub(crate) fn add(&mut self, amounts: Amounts) -> Fact {
        let fact = self.meanings.len();
        let (word, mask) = (fact / 64, 1 << (fact % 64));
        for &(name, amount) in &amounts {
            let terms = &mut self.terms[name];
            let mut same_word = terms.iter_mut().rev().take_while(|term| term.word == word);
            match same_word.find(|term| term.amount == amount) {
                Some(term) => term.mask |= mask,
                None => terms.push(Term { word, mask, amount }),
            }
        }
        self.meanings.push(Meaning { amounts, twins: Vec::new() });
        fact
    }

    #[inline]
    pub(crate) fn count(&self, name: Name, facts: &Facts) -> i64 {
        let value =
            |term: &Term| term.amount * i64::from((facts.word(term.word) & term.mask).count_ones());
        self.initial[name] + self.terms[name].iter().map(value).sum::<i64>()
    }

    pub(crate) fn is_door(&self, fact: Fact) -> bool {
        self.meanings[fact].amounts.iter().any(|&(_, amount)| amount < 0)
    }

    #[inline]
    pub(crate) fn is_open(&self, door: Fact, facts: &Facts) -> bool {
        facts.has(door) || self.meanings[door].twins.iter().any(|&twin| facts.has(twin))
    }

    /// Opens `door` unless it is open, and tells whether the player could pay.
    #[inline]
    pub(crate) fn open(&self, door: Fact, facts: &mut Facts) -> bool {
        self.is_open(door, facts) || {
            facts.set(door, true);
            self.meanings[door].amounts.iter().all(|&(name, _)| self.count(name, facts) >= 0)
        }
    }
}
