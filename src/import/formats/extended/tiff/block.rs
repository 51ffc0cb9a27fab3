//! Decodes one strip or tile on its own, from its bytes.

use super::directory::{Directory, damaged, unsigned};
use super::{lerc, tags};
use crate::error::{Error, Result};
use crate::import::formats::extended::webp;
use crate::import::formats::jpeg;
use crate::import::raster::{NumberType, Raster, Samples};
use std::io::Read;

/// The markers SOI and EOI.
const JPEG_START: [u8; 2] = [0xff, 0xd8];
const JPEG_END: [u8; 2] = [0xff, 0xd9];

const PHOTOMETRIC_YCBCR: u64 = 6;

const NO_PREDICTOR: u64 = 1;
const HORIZONTAL_PREDICTOR: u64 = 2;
const FLOAT_PREDICTOR: u64 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Codec {
    None,
    Lzw,
    Jpeg { is_ycbcr: bool },
    Deflate,
    PackBits,
    Zstd,
    WebP,
    Lerc { outer_codec: u64 },
}

pub struct BlockFormat<'a> {
    pub columns: usize,
    rows: usize,
    /// 1 if each band has blocks of its own.
    pub channels: usize,
    pub bits: usize,
    pub number_type: NumberType,
    is_big_endian: bool,
    codec: Codec,
    predictor: u64,
    jpeg_tables: &'a [u8],
}

pub fn unsupported(what: &str) -> Error {
    let remedy = "Convert it: gdal_translate -of COG -co COMPRESS=DEFLATE in.tif out.tif";
    Error::format(format!("the TIFF uses {what}, which Fellscape does not read. {remedy}"))
}

fn decode_packbits(mut packed: &[u8], out: &mut [u8]) -> Option<()> {
    let mut done = 0;
    while done < out.len() {
        let (&header, rest) = packed.split_first()?;
        let (consumed, produced) = match usize::from(header) {
            128 => (0, 0),
            literal @ ..128 => (literal + 1, literal + 1),
            repeat => (1, 257 - repeat),
        };
        let (source, rest) = rest.split_at_checked(consumed)?;
        out.iter_mut().skip(done).zip(source.iter().cycle().take(produced)).for_each(|(to, &byte)| *to = byte);
        packed = rest;
        done += produced;
    }
    Some(())
}

impl<'a> BlockFormat<'a> {
    pub fn new(
        directory: &Directory<'a>,
        [columns, rows]: [usize; 2],
        channels: usize,
        bits: usize,
        number_type: NumberType,
    ) -> Result<Self> {
        let codec = match directory.integer(tags::COMPRESSION, 1)? {
            1 => Codec::None,
            5 => Codec::Lzw,
            7 => Codec::Jpeg {
                is_ycbcr: directory.integer(tags::PHOTOMETRIC_INTERPRETATION, PHOTOMETRIC_YCBCR)? == PHOTOMETRIC_YCBCR,
            },
            8 | 32946 => Codec::Deflate,
            32773 => Codec::PackBits,
            50000 => Codec::Zstd,
            34887 => {
                Codec::Lerc { outer_codec: directory.integers(tags::LERC_PARAMETERS)?.get(1).copied().unwrap_or(0) }
            }
            34925 => return Err(unsupported("LZMA compression")),
            50001 => Codec::WebP,
            50002 | 52546 => return Err(unsupported("JPEG XL compression")),
            other => return Err(unsupported(&format!("compression {other}"))),
        };
        // Writers leave the tag in files whose codec ignores it.
        let predictor = if matches!(codec, Codec::Lzw | Codec::Deflate | Codec::Zstd) {
            directory.integer(tags::PREDICTOR, NO_PREDICTOR)?
        } else {
            NO_PREDICTOR
        };
        if !(NO_PREDICTOR..=FLOAT_PREDICTOR).contains(&predictor)
            || (predictor != NO_PREDICTOR && !bits.is_multiple_of(8))
        {
            return Err(unsupported(&format!("predictor {predictor} on {bits}-bit samples")));
        }
        let jpeg_tables = directory.bytes(tags::JPEG_TABLES)?;
        Ok(Self {
            columns,
            rows,
            channels,
            bits,
            number_type,
            is_big_endian: directory.is_big_endian,
            codec,
            predictor,
            jpeg_tables,
        })
    }

    pub fn is_lossy(&self, block: &[u8]) -> bool {
        matches!(self.codec, Codec::Jpeg { .. }) || (self.codec == Codec::WebP && webp::is_lossy(block))
    }

    pub fn row_bytes(&self) -> usize {
        (self.columns * self.channels * self.bits).div_ceil(8)
    }

    /// Fills `out`, which is a whole number of rows.
    pub fn decompress(&self, mut packed: &[u8], out: &mut [u8]) -> Result<()> {
        let incomplete = || damaged("a block is incomplete");
        match self.codec {
            Codec::None => packed.read_exact(out).map_err(damaged),
            Codec::Deflate => flate2::bufread::ZlibDecoder::new(packed).read_exact(out).map_err(damaged),
            Codec::Zstd => {
                ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?.read_exact(out).map_err(damaged)
            }
            Codec::PackBits => decode_packbits(packed, out).ok_or_else(incomplete),
            Codec::Lzw => {
                let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                let mut done = 0;
                while done < out.len() {
                    let step = decoder.decode_bytes(packed, &mut out[done..]);
                    packed = &packed[step.consumed_in..];
                    done += step.consumed_out;
                    if done < out.len() && !matches!(step.status.map_err(damaged)?, weezl::LzwStatus::Ok) {
                        return Err(incomplete());
                    }
                }
                Ok(())
            }
            Codec::Jpeg { is_ycbcr } => {
                // The shared tables and the block are two JPEG streams. Joining them drops the end marker of the
                // first and the start marker of the second.
                let tables = self.jpeg_tables.strip_suffix(&JPEG_END).unwrap_or(&JPEG_START);
                let scan = packed.get(JPEG_START.len()..).ok_or_else(incomplete)?;
                self.copy_image(jpeg::decode_components(&[tables, scan].concat(), is_ycbcr)?, out)
            }
            Codec::WebP => self.copy_image(webp::decode(packed)?, out),
            Codec::Lerc { outer_codec } => {
                let shape =
                    lerc::Shape { columns: self.columns, rows: self.rows, channels: self.channels, bits: self.bits };
                lerc::decode(packed, outer_codec, &shape, out)
            }
        }
    }

    /// WebP leaves out the alpha of a block that is opaque.
    fn copy_image(&self, image: Raster, out: &mut [u8]) -> Result<()> {
        let fits = self.bits == 8 && image.size.x as usize == self.columns && image.channels <= self.channels;
        let (Samples::U8(bytes), true) = (&image.samples, fits && image.pixel_count() * self.channels >= out.len())
        else {
            return Err(unsupported("JPEG or WebP compression with these bands"));
        };
        out.fill(255);
        let pixels = out.chunks_exact_mut(self.channels).zip(bytes.chunks_exact(image.channels));
        pixels.for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
        Ok(())
    }

    /// Undoes the predictor on one row, and gives each sample's bits.
    pub fn read_row(&self, row: &mut [u8], out: &mut Vec<u64>) {
        let count = self.columns * self.channels;
        let width = self.bits / 8;
        out.clear();
        if self.predictor == FLOAT_PREDICTOR {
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
        if self.predictor == HORIZONTAL_PREDICTOR {
            (self.channels..count)
                .for_each(|at| out[at] = out[at].wrapping_add(out[at - self.channels]) & u64::MAX >> (64 - self.bits));
        }
    }

    #[inline]
    pub fn value(&self, bits: u64) -> f32 {
        match (self.number_type, self.bits) {
            (NumberType::Unsigned { .. }, _) => bits as f32,
            (NumberType::Signed { .. }, width) => ((bits << (64 - width)) as i64 >> (64 - width)) as f32,
            (NumberType::Float, 16) => half::f16::from_bits(bits as u16).to_f32(),
            (NumberType::Float, 32) => f32::from_bits(bits as u32),
            (NumberType::Float, _) => f64::from_bits(bits) as f32,
        }
    }
}
