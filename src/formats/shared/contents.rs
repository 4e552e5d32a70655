//! The contents of a file that is about to be written. Its long parts are made only as they go to the disk.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Result};

pub type Sink<'a> = dyn Write + Send + 'a;
type Stream = dyn Fn(&mut Sink) -> io::Result<()> + Send + Sync;

#[derive(Clone)]
enum Part {
    Bytes(Vec<u8>),
    Stream(Arc<Stream>),
}

#[derive(Clone, Default)]
pub struct Contents(Vec<Part>);

impl Contents {
    /// `write` is called each time that the contents are needed.
    pub fn streamed(write: impl Fn(&mut Sink) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self(vec![Part::Stream(Arc::new(write))])
    }

    pub fn push_str(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Bytes(bytes)) => bytes.extend_from_slice(text.as_bytes()),
            _ => self.0.push(Part::Bytes(text.into())),
        }
    }

    pub fn append(&mut self, other: impl Into<Self>) {
        self.0.extend(other.into().0);
    }

    pub fn write_to(&self, sink: &mut Sink) -> io::Result<()> {
        for part in &self.0 {
            match part {
                Part::Bytes(bytes) => sink.write_all(bytes)?,
                Part::Stream(write) => write(sink)?,
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        if let [Part::Bytes(bytes)] = self.0.as_slice() {
            return Ok(bytes.into());
        }
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).map_err(Error::new)?;
        Ok(bytes.into())
    }

    pub fn text(&self) -> Result<String> {
        String::from_utf8(self.bytes()?.into_owned()).map_err(Error::new)
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self(vec![Part::Bytes(bytes)])
    }
}

impl From<String> for Contents {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl<'a> Extend<&'a str> for Contents {
    fn extend<I: IntoIterator<Item = &'a str>>(&mut self, texts: I) {
        for text in texts {
            self.push_str(text);
        }
    }
}

impl Extend<Self> for Contents {
    fn extend<I: IntoIterator<Item = Self>>(&mut self, others: I) {
        for other in others {
            self.append(other);
        }
    }
}

/// Writes `count` items, such as rows, in blocks of `block_length`. `make` fills an empty buffer with the bytes of
/// one block. The next blocks are made on other threads while the last are written.
pub fn write_in_blocks(
    sink: &mut Sink,
    count: usize,
    block_length: usize,
    make: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    const BLOCKS_A_THREAD: usize = 2;
    if count <= block_length {
        let mut bytes = Vec::new();
        make(0..count, &mut bytes);
        return sink.write_all(&bytes);
    }
    let make_block = |(bytes, &start): (&mut Vec<u8>, &usize)| {
        bytes.clear();
        make(start..count.min(start + block_length), bytes);
    };
    let mut write_blocks = |blocks: &[Vec<u8>]| blocks.iter().try_for_each(|bytes| sink.write_all(bytes));
    let starts: Vec<_> = (0..count).step_by(block_length).collect();
    let mut made = Vec::new();
    let mut next = Vec::new();
    for round in starts.chunks(BLOCKS_A_THREAD * rayon::current_num_threads()) {
        next.resize(round.len(), Vec::new());
        let (written, ()) =
            rayon::join(|| write_blocks(&made), || next.par_iter_mut().zip(round).for_each(make_block));
        written?;
        std::mem::swap(&mut made, &mut next);
    }
    write_blocks(&made)
}

pub fn push_number(bytes: &mut Vec<u8>, number: impl itoa::Integer) {
    bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_written_whole_and_in_order() {
        for count in [0, 1, 3, 4, 250] {
            let mut bytes = Vec::new();
            write_in_blocks(&mut bytes, count, 3, |items, block| block.extend(items.map(|item| item as u8)))
                .unwrap();
            assert_eq!(bytes, (0..count as u8).collect::<Vec<_>>());
        }
    }
}
