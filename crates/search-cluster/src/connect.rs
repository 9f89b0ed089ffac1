//! Connecting every pair of processes, by a deadline. Timely's own start-up would wait for ever.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{Error, Hosts};

const MAGIC: u64 = u64::from_le_bytes(*b"statespc");
const PROTOCOL: u64 = 1;
/// How long one call to a peer may ring.
const DIAL_TIME: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// The first words on a connection, from both ends: the magic, the protocol, the number of
/// processes and the speaker's own.
type Hello = [[u8; 8]; 4];

/// A connection on which the other end has yet to say hello.
struct Call {
    socket: TcpStream,
    /// The process that was dialled. `None` for a call that came in.
    dialled: Option<usize>,
}

/// A socket to each process but `process` itself. It dials those before it, and the others dial it.
pub(crate) fn connect(
    hosts: &Hosts,
    process: usize,
    patience: Duration,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let started = Instant::now();
    let cannot_start = |error: io::Error| Error::Start(hosts.peer(process), error.to_string());
    let listener = TcpListener::bind(hosts.peer(process).address).map_err(cannot_start)?;
    listener.set_nonblocking(true).map_err(cannot_start)?;
    let earlier: Vec<_> = (0..process).map(|p| resolve(hosts, p)).collect::<Result<_, _>>()?;
    let hello = [MAGIC, PROTOCOL, hosts.count() as u64, process as u64].map(u64::to_le_bytes);

    let mut sockets: Vec<_> = (0..hosts.count()).map(|_| None).collect();
    let mut calls = Vec::<Call>::new();
    loop {
        let Some(absent) = (0..hosts.count()).find(|&p| p != process && sockets[p].is_none())
        else {
            return Ok(sockets);
        };
        if started.elapsed() > patience {
            return Err(Error::Absent(hosts.peer(absent), patience));
        }
        for (peer, addresses) in earlier.iter().enumerate() {
            let wanted = sockets[peer].is_none() && calls.iter().all(|c| c.dialled != Some(peer));
            if wanted && started.elapsed() <= patience {
                let dial = |address| TcpStream::connect_timeout(address, DIAL_TIME).ok();
                let socket = addresses.iter().find_map(dial);
                calls.extend(socket.and_then(|socket| Call::open(socket, Some(peer), &hello).ok()));
            }
        }
        while let Ok((socket, _)) = listener.accept() {
            calls.extend(Call::open(socket, None, &hello));
        }
        for mut call in std::mem::take(&mut calls) {
            match call.answer().map(|hello| hello.map(u64::from_le_bytes)) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => calls.push(call),
                // A call to a free port of this machine can be put through to itself.
                Ok([MAGIC, .., peer]) if peer == process as u64 => {}
                Ok([MAGIC, protocol, processes, peer]) => {
                    let peer = peer as usize;
                    let expected = call.dialled.map_or(process + 1..hosts.count(), |p| p..p + 1);
                    let agrees = protocol == PROTOCOL && processes == hosts.count() as u64;
                    if !agrees || !expected.contains(&peer) {
                        return Err(Error::Stranger);
                    }
                    sockets[peer] = Some(call.socket);
                }
                // Whoever hangs up or says something else is not of a cluster.
                Ok(_) | Err(_) => {}
            }
        }
        sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
    }
}

fn resolve(hosts: &Hosts, process: usize) -> Result<Vec<SocketAddr>, Error> {
    let peer = hosts.peer(process);
    let addresses = peer.address.to_socket_addrs();
    addresses.map(Vec::from_iter).map_err(|error| Error::Unknown(peer, error.to_string()))
}

impl Call {
    fn open(mut socket: TcpStream, dialled: Option<usize>, hello: &Hello) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        socket.write_all(hello.as_flattened())?;
        Ok(Self { socket, dialled })
    }

    /// The other end's hello, or `WouldBlock` until all of it is here.
    fn answer(&mut self) -> io::Result<Hello> {
        let mut hello = Hello::default();
        let bytes = hello.as_flattened_mut();
        match self.socket.peek(bytes)? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            part if part < bytes.len() => Err(ErrorKind::WouldBlock.into()),
            _ => self.socket.read_exact(bytes).map(|()| hello),
        }
    }
}
