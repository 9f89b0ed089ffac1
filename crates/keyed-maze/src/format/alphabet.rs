//! A legend, laid out for reading rows quickly.

use puzzle_io::{Cutter, Separator};

use super::legend::{Legend, Symbol};

pub(super) struct Alphabet {
    pub(super) legend: Legend,
    ascii: [Option<Symbol>; 128],
    /// The bytes of wall and floor, which nearly every cell is. Line ends where there are none,
    /// since no row holds those.
    pub(super) common: [u8; 2],
    /// The same, without those that may be separators.
    telling: [u8; 2],
}

impl Alphabet {
    pub(super) fn new(legend: &Legend) -> Self {
        let ascii = std::array::from_fn(|byte| {
            legend.meaning(char::from(byte as u8).encode_utf8(&mut [0; 4]))
        });
        let byte_of = |role| ascii.iter().position(|&s| s == Some(role)).map_or(b'\n', |b| b as u8);
        let common = [Symbol::Wall, Symbol::Floor].map(byte_of);
        let telling = common.map(|byte| if b" ,".contains(&byte) { b'\n' } else { byte });
        Self { legend: legend.clone(), ascii, common, telling }
    }

    #[inline]
    pub(super) fn byte(&self, byte: u8) -> Option<Symbol> {
        *self.ascii.get(usize::from(byte))?
    }

    /// What the text of a cell stands for. An empty cell is floor, or what a space is.
    pub(super) fn meaning(&self, cell: &str) -> Option<Symbol> {
        match cell.as_bytes() {
            [] => self.space().or(Some(Symbol::Floor)),
            &[byte] => self.byte(byte),
            _ => self.legend.meaning(&puzzle_io::canonical(cell)).or_else(|| {
                // Numeric libraries write 1 as 1.0 or 1.00e+00.
                let number: f64 = cell.parse().ok().filter(|_| cell.contains(['.', 'e', 'E']))?;
                self.legend.meaning(&number.to_string())
            }),
        }
    }

    /// What a space stands for, where spaces are cells.
    pub(super) fn space(&self) -> Option<Symbol> {
        self.byte(b' ')
    }

    /// What each cell of `row` stands for.
    pub(super) fn symbols(&self, row: &[u8], cutter: &mut Cutter) -> Vec<Option<Symbol>> {
        if cutter.separator() == Separator::None && row.is_ascii() {
            return row.iter().map(|&byte| self.byte(byte)).collect();
        }
        cutter.cells(row).iter().map(|cell| self.meaning(&cell.text)).collect()
    }

    /// Whether each character of `text` is a symbol.
    pub(super) fn spells(&self, text: &[u8]) -> bool {
        if text.is_ascii() {
            return text.iter().all(|&byte| self.byte(byte).is_some());
        }
        !self.symbols(text, &mut Cutter::new(Separator::None)).contains(&None)
    }

    /// The quick test that most rows pass: three quarters of the first bytes are wall or floor.
    #[inline]
    pub(super) fn is_plainly_row(&self, line: &[u8]) -> bool {
        let [wall, floor] = self.telling;
        let count =
            |head: &[u8]| head.iter().map(|&b| u8::from((b == wall) | (b == floor))).sum::<u8>();
        match line.first_chunk::<16>() {
            Some(head) => count(head) > 12,
            None => 4 * usize::from(count(line)) > 3 * line.len(),
        }
    }
}
