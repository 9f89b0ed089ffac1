//! Connecting every pair of processes, by a deadline. Timely's own start-up would wait for ever.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{IpAddr, SocketAddr, TcpListener, TcpStream},
    thread::sleep,
    time::{Duration, Instant},
};

use socket2::{Domain, Socket, Type};

use crate::{Error, Hosts, addresses::Addresses, error::lacks_descriptors};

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
    other_end: End,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    /// The number of the process that was dialled.
    Dialled(usize),
    /// The call came in from this address.
    Caller(IpAddr),
}

/// A socket to each process but `process` itself. It dials those before it, and the others dial it.
pub(crate) fn connect(
    hosts: &Hosts,
    process: usize,
    patience: Duration,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let started = Instant::now();
    let cannot_start = |error: io::Error| Error::at_start(hosts.peer(process), &error);
    let unknown = |peer, error: io::Error| Error::Unknown(hosts.peer(peer), error.to_string());
    let (mut addresses, later) = (Addresses::new(hosts), process + 1..hosts.count());
    let own = addresses.own(process)?;
    let listener = TcpListener::bind(&own[..]).map_err(cannot_start)?;
    listener.set_nonblocking(true).map_err(cannot_start)?;
    let mut earlier = Vec::new();
    for peer in 0..process {
        let routes = routes(&own, addresses.of(peer).map_err(|error| unknown(peer, error))?);
        if routes.is_empty() {
            let cause = format!("it shares no IP version with {}", hosts.peer(peer));
            return Err(Error::Start(hosts.peer(process), cause));
        }
        earlier.push(routes);
    }
    let hello = [MAGIC, PROTOCOL, hosts.count() as u64, process as u64].map(u64::to_le_bytes);

    let mut sockets: Vec<_> = (0..hosts.count()).map(|_| None).collect();
    let (mut calls, mut refused) = (Vec::<Call>::new(), None);
    loop {
        let Some(absent) = (0..hosts.count()).find(|&p| p != process && sockets[p].is_none())
        else {
            return Ok(sockets);
        };
        if started.elapsed() > patience {
            addresses.of(absent).map_err(|error| unknown(absent, error))?;
            return Err(match refused {
                Some(caller) => Error::Unlisted(hosts.peer(absent), patience, caller),
                None => Error::Absent(hosts.peer(absent), patience),
            });
        }
        for (peer, routes) in earlier.iter().enumerate() {
            let end = End::Dialled(peer);
            let wanted = sockets[peer].is_none() && calls.iter().all(|call| call.other_end != end);
            if wanted && started.elapsed() <= patience {
                let socket = routes.iter().find_map(|&route| attempt(dial(route)).transpose());
                let socket = socket.transpose().map_err(cannot_start)?;
                calls.extend(socket.and_then(|socket| Call::open(socket, end, &hello).ok()));
            }
        }
        while started.elapsed() <= patience
            && let Some((socket, caller)) = attempt(listener.accept()).map_err(cannot_start)?
        {
            if later.clone().any(|peer| addresses.is_of(peer, caller.ip())) {
                calls.extend(Call::open(socket, End::Caller(caller.ip()), &hello));
            } else {
                refused = Some(caller.ip());
            }
        }
        for mut call in std::mem::take(&mut calls) {
            match call.answer().map(|hello| hello.map(u64::from_le_bytes)) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => calls.push(call),
                // A call to a free port of this machine can be put through to itself.
                Ok([MAGIC, .., peer]) if peer == process as u64 => {}
                Ok([MAGIC, protocol, processes, peer]) => {
                    let peer = peer as usize;
                    let expected = match call.other_end {
                        End::Dialled(dialled) => dialled..dialled + 1,
                        End::Caller(_) => later.clone(),
                    };
                    let agrees = protocol == PROTOCOL && processes == hosts.count() as u64;
                    if !agrees || !expected.contains(&peer) {
                        return Err(Error::Stranger);
                    }
                    match call.other_end {
                        End::Caller(ip) if !addresses.is_of(peer, ip) => refused = Some(ip),
                        _ => sockets[peer] = Some(call.socket),
                    }
                }
                // Whoever hangs up or says something else is not of a cluster.
                Ok(_) | Err(_) => {}
            }
        }
        sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
    }
}

/// Each pair of an `own` address to dial from and one of a `peer`'s in the same IP version.
fn routes(own: &[SocketAddr], peer: &[SocketAddr]) -> Vec<[SocketAddr; 2]> {
    let pairs = peer.iter().flat_map(|&to| own.iter().map(move |&from| [from, to]));
    pairs.filter(|[from, to]| from.is_ipv4() == to.is_ipv4()).collect()
}

fn dial([mut from, to]: [SocketAddr; 2]) -> io::Result<TcpStream> {
    let socket = Socket::new(Domain::for_address(to), Type::STREAM, None)?;
    // A process on this machine that starts later may be listed with the port that this one gets.
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    from.set_port(0);
    socket.bind(&from.into())?;
    socket.connect_timeout(&to.into(), DIAL_TIME)?;
    Ok(socket.into())
}

/// `None` for a failure that may be over at the next try.
fn attempt<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if lacks_descriptors(&error) => Err(error),
        result => Ok(result.ok()),
    }
}

impl Call {
    fn open(mut socket: TcpStream, other_end: End, hello: &Hello) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        socket.write_all(hello.as_flattened())?;
        Ok(Self { socket, other_end })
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
