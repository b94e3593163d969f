//! One optional value for each slot, in pages under a two-level table.
//!
//! Page boundaries depend on slots alone and empty pages are dropped, so equal contents have equal
//! structure and equal hashes, and a component costs no memory where it is absent.

use alloc::vec::Vec;

use super::digest::Digest;
use super::shared::Shared;
use crate::codec::{DecodeError, Encoding, Reader, Record, version_of};
use crate::frame::ids::Slot;

const FAN: usize = 32;

/// A fixed number of optional values.
#[derive(Clone, Debug)]
struct Block<T> {
    /// Bit `i` is set if cell `i` is filled.
    filled: u32,
    cells: [Option<T>; FAN],
}

impl<T> Default for Block<T> {
    fn default() -> Self {
        Self { filled: 0, cells: [const { None }; FAN] }
    }
}

/// The places of a word's ones, from the lowest.
#[inline]
fn set_bits(word: u32) -> impl Iterator<Item = usize> {
    core::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)))
        .map_while(|bits| (bits != 0).then(|| bits.trailing_zeros() as usize))
}

impl<T> Block<T> {
    #[inline]
    fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        set_bits(self.filled).map_while(|index| Some((index, self.cells.get(index)?.as_ref()?)))
    }

    #[inline]
    fn cell_to_fill(&mut self, index: usize) -> &mut Option<T> {
        self.filled |= 1 << index;
        &mut self.cells[index]
    }

    fn take(&mut self, index: usize) -> Option<T> {
        self.filled &= !(1 << index);
        self.cells[index].take()
    }

    fn write(&self, out: &mut Vec<u8>, write_cell: impl Fn(&T, &mut Vec<u8>)) {
        self.filled.digest(out);
        self.iter().for_each(|(_, cell)| write_cell(cell, out));
    }
}

type Page<T> = Shared<Block<T>>;

#[derive(Clone, Debug)]
struct Book<T> {
    len: usize,
    pages: Block<Page<T>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Column<T> {
    /// `None` while the column is empty. The last book is never `None`.
    books: Option<Shared<Books<T>>>,
}

type Books<T> = Vec<Option<Shared<Book<T>>>>;

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { books: None }
    }
}

/// A slot's book, page and cell.
#[inline(always)]
fn locate(slot: Slot) -> (usize, usize, usize) {
    (slot.index() / (FAN * FAN), slot.index() / FAN % FAN, slot.index() % FAN)
}

impl<T> Column<T> {
    #[inline]
    fn books(&self) -> &[Option<Shared<Book<T>>>] {
        self.books.as_ref().map_or(&[], |books| books)
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        let (book, page, cell) = locate(slot);
        self.books.as_ref()?.get(book)?.as_ref()?.pages.cells[page].as_ref()?.cells[cell].as_ref()
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.get(slot).is_some()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.books.is_none()
    }

    pub fn len(&self) -> usize {
        self.books().iter().flatten().map(|book| book.len).sum()
    }

    /// In order of slot.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        let books =
            self.books().iter().enumerate().filter_map(|(i, book)| Some((i, book.as_ref()?)));
        let pages =
            books.flat_map(|(i, book)| book.pages.iter().map(move |(j, page)| (i * FAN + j, page)));
        pages
            .flat_map(|(i, page)| page.iter().map(move |(j, value)| (Slot::at(i * FAN + j), value)))
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.iter().map(|(slot, _)| slot)
    }

    /// The lowest slot without a value, unless all are taken.
    pub fn first_vacancy(&self) -> Option<Slot> {
        let is_full =
            |book: &Option<Shared<Book<T>>>| book.as_ref().is_some_and(|b| b.len == FAN * FAN);
        let full_books = self.books().iter().take_while(|book| is_full(book)).count();
        let mut index = full_books * FAN * FAN;
        let pages =
            self.books().get(full_books).into_iter().flatten().flat_map(|book| &book.pages.cells);
        for page in pages {
            let taken = page.as_ref().map_or(0, |page| page.filled.trailing_ones() as usize);
            index += taken;
            if taken < FAN {
                break;
            }
        }
        Slot::new(index)
    }
}

impl<T: Clone> Column<T> {
    #[inline]
    pub fn set(&mut self, slot: Slot, value: T) {
        self.set_each([(slot, value)]);
    }

    /// Sets many values. Each run of slots within one page looks that page up once.
    #[inline]
    pub fn set_each(&mut self, values: impl IntoIterator<Item = (Slot, T)>) {
        let mut values = values.into_iter().peekable();
        while let Some((first, value)) = values.next() {
            let (book, page, cell) = locate(first);
            let books = self.books.get_or_insert_default().edit();
            if books.len() <= book {
                books.resize(book + 1, None);
            }
            let book = books[book].get_or_insert_with(new_book).edit();
            let page = book.pages.cell_to_fill(page).get_or_insert_with(new_page).edit();
            book.len += usize::from(page.cell_to_fill(cell).replace(value).is_none());
            while let Some((slot, value)) =
                values.next_if(|(slot, _)| slot.index() / FAN == first.index() / FAN)
            {
                book.len +=
                    usize::from(page.cell_to_fill(slot.index() % FAN).replace(value).is_none());
            }
        }
    }

    /// Sets or removes.
    pub fn assign(&mut self, slot: Slot, value: Option<T>) {
        match value {
            Some(value) => self.set(slot, value),
            None => drop(self.remove(slot)),
        }
    }

    /// Copies nothing if there is no value.
    #[inline]
    pub fn remove(&mut self, slot: Slot) -> Option<T> {
        self.get(slot)?;
        let (book_index, page_index, cell) = locate(slot);
        let books = self.books.as_mut()?.edit();
        let book = books[book_index].as_mut()?.edit();
        let page = book.pages.cells[page_index].as_mut()?.edit();
        let value = page.take(cell);
        if page.filled == 0 {
            book.pages.take(page_index);
        }
        book.len -= 1;
        if book.len == 0 {
            books[book_index] = None;
            while books.pop_if(|book| book.is_none()).is_some() {}
            self.books.take_if(|books| books.is_empty());
        }
        value
    }

    pub fn clear(&mut self) {
        self.books = None;
    }
}

impl<T: PartialEq> Column<T> {
    /// Reports the slots in which two columns differ, with both values. It passes over shared pages.
    pub fn differing(&self, other: &Self, mut report: impl FnMut(Slot, [Option<&T>; 2])) {
        for book in 0..self.books().len().max(other.books().len()) {
            let books = [self, other].map(|column| column.books().get(book)?.as_ref());
            for page in unshared_cells(books, |book| &book.pages) {
                let pages = books.map(|book| book?.pages.cells[page].as_ref());
                for cell in unshared_cells(pages, |page| page) {
                    let values = pages.map(|page| page?.cells[cell].as_ref());
                    if values[0] != values[1] {
                        report(Slot::at((book * FAN + page) * FAN + cell), values);
                    }
                }
            }
        }
    }

    /// Becomes like another column, whose pages it then shares, in all but some slots.
    pub fn adopt_except(&mut self, other: &Self, kept: &[Slot])
    where
        T: Clone,
    {
        let own = core::mem::replace(self, other.clone());
        for &slot in kept {
            let value = own.get(slot);
            if value != other.get(slot) {
                self.assign(slot, value.cloned());
            }
        }
    }
}

/// The cells that are filled in either of two blocks, or none if both are one.
#[inline]
fn unshared_cells<S, T>(
    holders: [Option<&Shared<S>>; 2],
    block_of: impl Fn(&S) -> &Block<T>,
) -> impl Iterator<Item = usize> {
    let [a, b] = match holders {
        [Some(a), Some(b)] if a.is_same(b) => [0; 2],
        _ => holders.map(|holder| holder.map_or(0, |holder| block_of(holder).filled)),
    };
    set_bits(a | b)
}

/// A column of optional components, in which the default value is absence.
impl<T: Copy + Default + PartialEq> Column<T> {
    #[inline]
    pub fn value(&self, slot: Slot) -> T {
        self.get(slot).copied().unwrap_or_default()
    }

    /// Copies nothing if the value is as it was.
    pub fn store(&mut self, slot: Slot, value: T) {
        if value != self.value(slot) {
            self.assign(slot, (value != T::default()).then_some(value));
        }
    }
}

#[cold]
fn new_book<T>() -> Shared<Book<T>> {
    Shared::new(Book { len: 0, pages: Block::default() })
}

#[cold]
fn new_page<T>() -> Page<T> {
    Page::default()
}

impl<T: Digest> Digest for Column<T> {
    fn digest(&self, out: &mut Vec<u8>) {
        let write_page = |page: &Page<T>, out: &mut Vec<u8>| {
            page.hash_with(out, |cells, out| cells.write(out, T::digest)).digest(out);
        };
        let write_books = |books: &Books<T>, out: &mut Vec<u8>| {
            for book in books {
                let write_book =
                    |book: &Book<T>, out: &mut Vec<u8>| book.pages.write(out, write_page);
                book.as_ref().map(|book| book.hash_with(out, write_book)).digest(out);
            }
        };
        self.books.as_ref().map(|books| books.hash_with(out, write_books)).digest(out);
    }
}

impl<T: PartialEq> PartialEq for Column<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// In a file a column is a list of values, each with the number of empty slots before it.
impl<'a, T: Record<'a> + Clone> Record<'a> for Column<T> {
    fn version(&self) -> u32 {
        version_of(self.iter().map(|(_, value)| value))
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        E::append(&(self.len() as u64), out);
        let mut next = 0;
        for (slot, value) in self.iter() {
            E::append(&((slot.index() - next) as u32), out);
            value.write::<E>(version, out);
            next = slot.index() + 1;
        }
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let (mut column, mut next) = (Self::default(), 0usize);
        for _ in 0..input.take::<u64>()? {
            let skipped: u32 = input.take()?;
            let slot = Slot::new(next.saturating_add(skipped as usize))
                .ok_or_else(|| DecodeError::invalid("a slot is out of range"))?;
            column.set(slot, T::read(input)?);
            next = slot.index() + 1;
        }
        Ok(column)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;
    use crate::math::FxRng;

    fn digest(column: &Column<u64>) -> Vec<u8> {
        let mut out = Vec::new();
        column.digest(&mut out);
        out
    }

    #[test]
    fn a_column_acts_as_a_map_and_its_hash_forgets_its_history() {
        let mut rng = FxRng::new(5);
        let (mut column, mut model) = (Column::default(), BTreeMap::new());
        for round in 0..9_000 {
            let (before, model_before) = (column.clone(), model.clone());
            if round < 1_200 || rng.below(3) == 0 {
                let slot = column.first_vacancy().unwrap();
                assert_eq!(Some(slot), (0..).map(Slot::at).find(|slot| !model.contains_key(slot)));
                let slot =
                    if rng.below(8) == 0 { Slot::at(rng.below(5_000) as usize) } else { slot };
                column.set(slot, round);
                model.insert(slot, round);
            } else if let Some(&slot) = model.keys().nth(rng.below(model.len() as u64) as usize) {
                assert_eq!(column.remove(slot), model.remove(&slot));
            }
            assert_eq!(digest(&column) == digest(&before), model == model_before);
            let (mut changed, mut restored) = (Vec::new(), column.clone());
            column.differing(&before, |slot, _| changed.push(slot));
            assert_eq!(changed.len(), usize::from(model != model_before));
            restored.adopt_except(&before, &changed);
            assert_eq!(digest(&restored), digest(&column));
            if round % 100 == 0 {
                assert!(before.iter().eq(model_before.iter().map(|(&slot, value)| (slot, value))));
                let mut rebuilt = Column::default();
                model.iter().for_each(|(&slot, &value)| rebuilt.set(slot, value));
                assert_eq!((digest(&column), column.len()), (digest(&rebuilt), model.len()));
            }
        }
    }
}
