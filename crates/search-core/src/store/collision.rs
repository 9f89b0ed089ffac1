//! The message for two states with one dense index.

use std::hash::{Hash, Hasher};

/// A state need not be `Debug`, but it shows its fields to a hasher.
#[derive(Default)]
struct Fields(Vec<String>);

macro_rules! record {
    ($($write:ident $integer:ty,)*) => {$(
        fn $write(&mut self, field: $integer) {
            self.0.push(field.to_string());
        }
    )*};
}

impl Hasher for Fields {
    record! {
        write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128, write_usize usize,
        write_i8 i8, write_i16 i16, write_i32 i32, write_i64 i64, write_i128 i128, write_isize isize,
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.push(format!("{bytes:?}"));
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// Panics unless `known` and `state`, which share `index`, are equal.
pub(super) fn assert_same<S: Eq + Hash>(known: &S, state: &S, index: u64) {
    let show = |state: &S| {
        let mut fields = Fields::default();
        state.hash(&mut fields);
        fields.0.join(", ")
    };
    assert!(
        known == state,
        "the states ({}) and ({}) both have the dense index {index}; each state needs its own",
        show(known),
        show(state)
    );
}
