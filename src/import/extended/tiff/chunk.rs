//! Decodes one strip or tile on its own, from its bytes.

use super::directory::{Directory, broken, unsigned};
use crate::error::{Error, Result};
use crate::import::picture;
use crate::import::raster::{Kind, Raster, Samples};
use image::codecs::webp::WebPDecoder;
use std::io::{Cursor, Read};

const COMPRESSION: u16 = 259;
const PREDICTOR: u16 = 317;
const JPEG_TABLES: u16 = 347;

#[derive(Clone, Copy, PartialEq)]
enum Codec {
    None,
    Lzw,
    Jpeg,
    Deflate,
    PackBits,
    Zstd,
    WebP,
}

pub struct ChunkFormat<'a> {
    pub columns: usize,
    /// 1 if each band has chunks of its own.
    pub channels: usize,
    pub bits: usize,
    pub kind: Kind,
    is_big_endian: bool,
    codec: Codec,
    predictor: u64,
    jpeg_tables: &'a [u8],
}

pub fn unsupported(what: &str) -> Error {
    let remedy = "Convert it: gdal_translate -co COMPRESS=DEFLATE in.tif out.tif";
    Error::format(format!("the TIFF uses {what}, which Fellscape does not read. {remedy}"))
}

fn unpack_bits(mut packed: &[u8], out: &mut [u8]) -> Option<()> {
    let mut done = 0;
    while done < out.len() {
        let (&header, rest) = packed.split_first()?;
        let (taken, given) = match usize::from(header) {
            128 => (0, 0),
            literal @ ..128 => (literal + 1, literal + 1),
            repeat => (1, 257 - repeat),
        };
        let (source, rest) = rest.split_at_checked(taken)?;
        out.iter_mut().skip(done).zip(source.iter().cycle().take(given)).for_each(|(to, &byte)| *to = byte);
        (packed, done) = (rest, done + given);
    }
    Some(())
}

impl<'a> ChunkFormat<'a> {
    pub fn new(directory: &Directory<'a>, columns: usize, channels: usize, bits: usize, kind: Kind) -> Result<Self> {
        let codec = match directory.integer(COMPRESSION, 1)? {
            1 => Codec::None,
            5 => Codec::Lzw,
            7 => Codec::Jpeg,
            8 | 32946 => Codec::Deflate,
            32773 => Codec::PackBits,
            50000 => Codec::Zstd,
            34887 => return Err(unsupported("LERC compression")),
            34925 => return Err(unsupported("LZMA compression")),
            50001 => Codec::WebP,
            50002 | 52546 => return Err(unsupported("JPEG XL compression")),
            other => return Err(unsupported(&format!("compression {other}"))),
        };
        // Writers leave the tag in files whose codec ignores it.
        let predictor = if matches!(codec, Codec::Lzw | Codec::Deflate | Codec::Zstd) {
            directory.integer(PREDICTOR, 1)?
        } else {
            1
        };
        if !(1..=3).contains(&predictor) || (predictor > 1 && !bits.is_multiple_of(8)) {
            return Err(unsupported(&format!("predictor {predictor} on {bits}-bit samples")));
        }
        let jpeg_tables = directory.bytes(JPEG_TABLES)?;
        Ok(Self {
            columns,
            channels,
            bits,
            kind,
            is_big_endian: directory.is_big_endian,
            codec,
            predictor,
            jpeg_tables,
        })
    }

    pub fn is_lossy(&self) -> bool {
        self.codec == Codec::Jpeg
    }

    pub fn row_bytes(&self) -> usize {
        (self.columns * self.channels * self.bits).div_ceil(8)
    }

    /// Fills `out`, which is a whole number of rows.
    pub fn decompress(&self, mut packed: &[u8], out: &mut [u8]) -> Result<()> {
        let short = || broken("a block is incomplete");
        match self.codec {
            Codec::None => packed.read_exact(out).map_err(broken),
            Codec::Deflate => flate2::bufread::ZlibDecoder::new(packed).read_exact(out).map_err(broken),
            Codec::Zstd => {
                ruzstd::decoding::StreamingDecoder::new(packed).map_err(broken)?.read_exact(out).map_err(broken)
            }
            Codec::PackBits => unpack_bits(packed, out).ok_or_else(short),
            Codec::Lzw => {
                let (mut decoder, mut done) =
                    (weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8), 0);
                while done < out.len() {
                    let step = decoder.decode_bytes(packed, &mut out[done..]);
                    (packed, done) = (&packed[step.consumed_in..], done + step.consumed_out);
                    if done < out.len() && !matches!(step.status.map_err(broken)?, weezl::LzwStatus::Ok) {
                        return Err(short());
                    }
                }
                Ok(())
            }
            Codec::Jpeg => {
                // The shared tables end with a marker, and the block starts with one. Both go.
                let tables = self.jpeg_tables.strip_suffix(&[0xff, 0xd9]).unwrap_or(&[0xff, 0xd8]);
                self.copy_picture(
                    picture::decode(&[tables, packed.get(2..).ok_or_else(short)?].concat()).ok_or_else(short)??,
                    out,
                )
            }
            Codec::WebP => self.copy_picture(picture::read("TIFF", WebPDecoder::new(Cursor::new(packed)))?, out),
        }
    }

    /// WebP leaves out the alpha of a block that is opaque.
    fn copy_picture(&self, image: Raster, out: &mut [u8]) -> Result<()> {
        let fits = self.bits == 8 && image.size.x as usize == self.columns && image.channels <= self.channels;
        let (Samples::U8(bytes), true) = (&image.samples, fits && image.pixels() * self.channels >= out.len()) else {
            return Err(unsupported("JPEG or WebP compression with these bands"));
        };
        out.fill(255);
        let pixels = out.chunks_exact_mut(self.channels).zip(bytes.chunks_exact(image.channels));
        pixels.for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
        Ok(())
    }

    /// Undoes the predictor on one row, and gives each sample's bits.
    pub fn read_row(&self, row: &mut [u8], out: &mut Vec<u64>) {
        let (count, width) = (self.columns * self.channels, self.bits / 8);
        out.clear();
        if self.predictor == 3 {
            // Adobe's TIFF Technical Note 3: the samples' bytes are grouped by significance, and then differenced.
            (self.channels..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - self.channels]));
            out.extend(
                (0..count).map(|at| (0..width).fold(0, |bits, byte| bits << 8 | u64::from(row[byte * count + at]))),
            );
        } else if self.bits.is_multiple_of(8) {
            out.extend(row.chunks_exact(width).map(|bytes| unsigned(bytes, self.is_big_endian)));
        } else {
            let bit = |at: usize| u64::from(row[at / 8] >> (7 - at % 8) & 1);
            out.extend(
                (0..count).map(|sample| {
                    (sample * self.bits..(sample + 1) * self.bits).fold(0, |bits, at| bits << 1 | bit(at))
                }),
            );
        }
        if self.predictor == 2 {
            (self.channels..count)
                .for_each(|at| out[at] = out[at].wrapping_add(out[at - self.channels]) & u64::MAX >> (64 - self.bits));
        }
    }

    #[inline]
    pub fn value(&self, bits: u64) -> f32 {
        match (self.kind, self.bits) {
            (Kind::Unsigned { .. }, _) => bits as f32,
            (Kind::Signed { .. }, width) => ((bits << (64 - width)) as i64 >> (64 - width)) as f32,
            (Kind::Float, 16) => half::f16::from_bits(bits as u16).to_f32(),
            (Kind::Float, 32) => f32::from_bits(bits as u32),
            (Kind::Float, _) => f64::from_bits(bits) as f32,
        }
    }
}
