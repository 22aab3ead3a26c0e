//! Undoes what has been done to a recording on its way to the disk: compression, and UTF-16.

use std::io::{self, BufRead, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::lookahead::Lookahead;

const GZIP: &[u8] = b"\x1F\x8B";
const ZSTD: &[u8] = b"\x28\xB5\x2F\xFD";
/// pzstd starts with a frame that readers are to skip.
const PARALLEL_ZSTD: &[u8] = b"\x50\x2A\x4D\x18";
/// The most that the `zstd` command takes by default.
const MAX_ZSTD_WINDOW: u64 = 128 << 20;

pub(super) enum Unpacked<R> {
    Plain(Lookahead<R>),
    Gzip(Box<MultiGzDecoder<Lookahead<R>>>),
    Zstd(Lookahead<R>, Box<FrameDecoder>),
}

impl<R: Read> Unpacked<R> {
    pub(super) fn new(source: R) -> io::Result<Self> {
        let mut source = Lookahead::new(source);
        Ok(if source.has_at(0, GZIP)? {
            Self::Gzip(MultiGzDecoder::new(source).into())
        } else if source.has_at(0, ZSTD)? || source.has_at(0, PARALLEL_ZSTD)? {
            let mut frame = FrameDecoder::new();
            frame.set_max_window_size(MAX_ZSTD_WINDOW);
            Self::Zstd(source, frame.into())
        } else {
            Self::Plain(source)
        })
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let (name, result) = match self {
            Self::Plain(source) => return source.read(into),
            Self::Gzip(decoder) => ("gzip", decoder.read(into)),
            Self::Zstd(source, frame) => ("zstd", read_zstd(source, frame, into)),
        };
        result.map_err(|error| {
            let cause = format!("the {name} data is cut short or cannot be unpacked: {error}");
            io::Error::new(error.kind(), cause)
        })
    }
}

/// ruzstd's own reader stops after the first frame, and leaves the checksum to its caller.
fn read_zstd(
    source: &mut impl BufRead,
    frame: &mut FrameDecoder,
    into: &mut [u8],
) -> io::Result<usize> {
    use FrameDecoderError::ReadFrameHeaderError as InHeader;

    while frame.can_collect() == 0 {
        if !frame.is_finished() {
            let one_block = BlockDecodingStrategy::UptoBlocks(1);
            frame.decode_blocks(&mut *source, one_block).map_err(io::Error::other)?;
            continue;
        }
        let stated = frame.get_checksum_from_data();
        if stated.is_some() && stated != frame.get_calculated_checksum() {
            return Err(io::Error::other("its checksum does not match"));
        } else if source.fill_buf()?.is_empty() {
            return Ok(0);
        }
        match frame.reset(&mut *source) {
            Err(InHeader(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                if io::copy(&mut source.take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            result => result.map_err(io::Error::other)?,
        }
    }
    frame.read(into)
}

/// Raw output need not be text, so only what a byte-order mark calls UTF-16 is decoded.
pub(super) enum Decoded<R> {
    AsItIs(Lookahead<R>),
    Utf16(DecodeReaderBytes<Lookahead<R>, Vec<u8>>),
}

impl<R: Read> Decoded<R> {
    pub(super) fn new(source: R) -> io::Result<Self> {
        let mut source = Lookahead::new(source);
        if !source.has_at(0, b"\xFF\xFE")? && !source.has_at(0, b"\xFE\xFF")? {
            return Ok(Self::AsItIs(source));
        }
        // Left to itself, the decoder would miss the mark of a file that is otherwise empty.
        let encoding = Encoding::for_bom(source.peek(2)?).map(|(encoding, _)| encoding);
        Ok(Self::Utf16(DecodeReaderBytesBuilder::new().encoding(encoding).build(source)))
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::AsItIs(source) => source.read(into),
            Self::Utf16(decoder) => decoder.read(into),
        }
    }
}
