//! The tags of a TIFF or BigTIFF image (TIFF 6.0, section 2).

use crate::error::{Error, Result};

const BIG_TIFF_VERSION: u64 = 43;

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::damaged("TIFF", cause)
}

struct Entry<'a> {
    tag: u16,
    field_type: u16,
    offset: u64,
    /// `None` if the values lie outside the file, which matters only if they are asked for.
    data: Option<&'a [u8]>,
}

/// An image file directory (IFD).
pub struct Directory<'a> {
    pub is_big_endian: bool,
    entries: Vec<Entry<'a>>,
    next: u64,
}

pub fn slice(file: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    file.get(usize::try_from(start).ok()?..usize::try_from(start.checked_add(length)?).ok()?)
}

#[inline]
pub fn unsigned(bytes: &[u8], is_big_endian: bool) -> u64 {
    let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

fn type_bytes(field_type: u16) -> usize {
    match field_type {
        3 | 8 => 2,
        4 | 9 | 11 | 13 => 4,
        5 | 10 | 12 | 16..=18 => 8,
        _ => 1,
    }
}

impl<'a> Directory<'a> {
    /// The file's first image, which in a COG is the full-resolution one.
    pub fn first(file: &'a [u8]) -> Result<Self> {
        Self::at(file, None)
    }

    /// Every image whose directory lies within `file`.
    pub fn all(file: &'a [u8]) -> Result<impl Iterator<Item = Self>> {
        let next = move |last: &Self| Self::at(file, Some(last.next)).ok().filter(|_| last.next != 0);
        // A damaged file's images may be linked in a loop.
        Ok(std::iter::successors(Some(Self::first(file)?), next).take(64))
    }

    fn at(file: &'a [u8], start: Option<u64>) -> Result<Self> {
        let is_big_endian = file.starts_with(b"MM");
        let read = |start: u64, length: u64| {
            slice(file, start, length)
                .map(|bytes| unsigned(bytes, is_big_endian))
                .ok_or_else(|| damaged("its directory is missing"))
        };
        let (word, count_bytes) = if read(2, 2)? == BIG_TIFF_VERSION { (8, 8) } else { (4, 2) };
        let start = start.map_or_else(|| read(word, word), Ok)?;
        let mut entries = Vec::new();
        for number in 0..read(start, count_bytes)?.min(u16::MAX.into()) {
            let at = start + count_bytes + number * (4 + 2 * word);
            let field_type = read(at + 2, 2)? as u16;
            let length = read(at + 4, word)?.saturating_mul(type_bytes(field_type) as u64);
            let offset = if length <= word { at + 4 + word } else { read(at + 4 + word, word)? };
            entries.push(Entry { tag: read(at, 2)? as u16, field_type, offset, data: slice(file, offset, length) });
        }
        let next = read(start + count_bytes + entries.len() as u64 * (4 + 2 * word), word).unwrap_or(0);
        Ok(Self { is_big_endian, entries, next })
    }

    /// Where a tag's values start in the file, and the bytes in each.
    pub fn location(&self, tag: u16) -> Option<[u64; 2]> {
        let entry = self.entries.iter().find(|entry| entry.tag == tag)?;
        Some([entry.offset, type_bytes(entry.field_type) as u64])
    }

    fn find(&self, tag: u16) -> Result<(u16, &'a [u8])> {
        let Some(entry) = self.entries.iter().find(|entry| entry.tag == tag) else { return Ok((1, &[])) };
        Ok((entry.field_type, entry.data.ok_or_else(|| damaged(format!("tag {tag} lies past its end")))?))
    }

    /// Empty if the tag is absent. So are `text`, `integers` and `doubles`.
    pub fn bytes(&self, tag: u16) -> Result<&'a [u8]> {
        Ok(self.find(tag)?.1)
    }

    pub fn text(&self, tag: u16) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes(tag)?).trim_end_matches('\0').to_owned())
    }

    pub fn integers(&self, tag: u16) -> Result<Vec<u64>> {
        let (field_type, data) = self.find(tag)?;
        Ok(data.chunks_exact(type_bytes(field_type)).map(|bytes| unsigned(bytes, self.is_big_endian)).collect())
    }

    pub fn integer(&self, tag: u16, default: u64) -> Result<u64> {
        Ok(self.integers(tag)?.first().copied().unwrap_or(default))
    }

    pub fn doubles(&self, tag: u16) -> Result<Vec<f64>> {
        Ok(self.integers(tag)?.into_iter().map(f64::from_bits).collect())
    }
}
