//! A socket that never shows timely a failure, which it would answer with a panic.
//!
//! A failure is reported as an [`Event`] instead. To tell a peer's goodbye from its death, bytes
//! travel in frames that start with their length, and an empty frame is the last.

use std::{
    io::{self, BufReader, BufWriter, ErrorKind, Read, Write},
    net::{Shutdown, TcpStream},
    sync::mpsc::Sender,
    thread,
    time::Duration,
};

use timely::communication::allocator::zero_copy::stream::Stream;

use crate::dataflow::Event;

pub(crate) struct Line {
    process: usize,
    patience: Duration,
    events: Sender<Event>,
    reader: BufReader<TcpStream>,
    writer: BufWriter<TcpStream>,
    /// The bytes of the current frame that have not been read.
    unread: usize,
}

impl Line {
    /// The line to `process`, which fails after `patience` without a byte.
    pub(crate) fn new(
        socket: TcpStream,
        process: usize,
        patience: Duration,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        socket.set_read_timeout(Some(patience))?;
        let (reader, writer) = (BufReader::new(socket.try_clone()?), BufWriter::new(socket));
        Ok(Self { process, patience, events, reader, writer, unread: 0 })
    }

    fn read_frame(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread == 0 {
            let mut length = [0; 4];
            self.reader.read_exact(&mut length)?;
            self.unread = u32::from_le_bytes(length) as usize;
        }
        let count = self.unread.min(buffer.len());
        self.reader.read_exact(&mut buffer[..count])?;
        self.unread -= count;
        Ok(count)
    }

    fn write_frame(&mut self, bytes: &[u8]) {
        let length = (bytes.len() as u32).to_le_bytes();
        let written = self.writer.write_all(&length).and_then(|()| self.writer.write_all(bytes));
        written.unwrap_or_else(|error| self.fail(&error));
    }

    fn fail(&self, error: &io::Error) {
        let cause = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("it has been silent for {:?}", self.patience)
            }
            ErrorKind::UnexpectedEof => "it closed the connection".to_owned(),
            _ => error.to_string(),
        };
        // Nobody listens once the cluster is dropped.
        self.events.send(Event::Broken { process: self.process, cause }).ok();
        // This frees a writer that waits on a frozen peer.
        self.reader.get_ref().shutdown(Shutdown::Both).ok();
    }
}

impl Read for Line {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_frame(buffer).or_else(|error| {
            self.fail(&error);
            // Timely has no way to end a read in mid-message, so its reading thread stays here.
            loop {
                thread::park();
            }
        })
    }
}

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(u32::MAX as usize);
        if count > 0 {
            self.write_frame(&bytes[..count]);
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().unwrap_or_else(|error| self.fail(&error));
        Ok(())
    }
}

impl Stream for Line {
    fn try_clone(&self) -> io::Result<Self> {
        let socket = self.reader.get_ref().try_clone()?;
        Self::new(socket, self.process, self.patience, self.events.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.reader.get_ref().set_nonblocking(nonblocking)
    }

    /// Timely calls this once, after its last flush.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        let goodbye = self.writer.get_ref().write_all(&[0; 4]);
        goodbye.unwrap_or_else(|error| self.fail(&error));
        Ok(())
    }
}
