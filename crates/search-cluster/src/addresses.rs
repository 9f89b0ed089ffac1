//! The socket addresses behind the names of the hosts.

use std::{
    io,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
};

use crate::{Error, Hosts};

/// What each host resolves to. A name is asked for again until it has an address, since that of a
/// machine that starts later may not exist yet.
pub(crate) struct Addresses<'h> {
    hosts: &'h Hosts,
    known: Vec<Vec<SocketAddr>>,
}

impl<'h> Addresses<'h> {
    pub(crate) fn new(hosts: &'h Hosts) -> Self {
        Self { hosts, known: vec![Vec::new(); hosts.count()] }
    }

    pub(crate) fn of(&mut self, process: usize) -> io::Result<&[SocketAddr]> {
        if self.known[process].is_empty() {
            let addresses = self.hosts.peer(process).address.to_socket_addrs()?;
            self.known[process] = addresses.map(canonical).collect();
        }
        Ok(&self.known[process])
    }

    /// Whether `ip` is an address of the host of `process`.
    pub(crate) fn is_of(&mut self, process: usize, ip: IpAddr) -> bool {
        self.of(process).is_ok_and(|listed| listed.iter().any(|at| at.ip() == ip.to_canonical()))
    }

    /// The addresses of `process` that all its peers can reach.
    pub(crate) fn own(&mut self, process: usize) -> Result<Vec<SocketAddr>, Error> {
        let (hosts, is_local) = (self.hosts, |address: &SocketAddr| address.ip().is_loopback());
        let unknown = |error: io::Error| Error::Start(hosts.peer(process), error.to_string());
        let mut own = self.of(process).map_err(unknown)?.to_vec();
        if let Some(local) = own.iter().copied().find(is_local) {
            let is_remote = |&peer: &usize| self.of(peer).is_ok_and(|at| !at.iter().any(is_local));
            if (0..hosts.count()).find(is_remote).is_some() {
                own.retain(|address| !is_local(address));
            }
            if own.is_empty() {
                return Err(Error::Loopback(hosts.peer(process), local.ip()));
            }
        }
        Ok(own)
    }
}

/// An IPv4 address that is written as IPv6, as plain IPv4.
fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What process 0 would listen on if the names resolved as given. No socket is opened.
    fn own(resolved: [&[&str]; 2]) -> Result<Vec<SocketAddr>, Error> {
        let parse = |addresses: &[&str]| addresses.iter().map(|a| a.parse().unwrap()).collect();
        Addresses { hosts: &"a:1\nb:1".parse().unwrap(), known: resolved.map(parse).into() }.own(0)
    }

    #[test]
    fn a_name_that_resolves_to_loopback_serves_only_peers_on_the_same_machine() {
        let (local, public, remote) = ("127.0.1.1:1", "192.0.2.1:1", "192.0.2.2:1");
        assert_eq!(own([&[local], &["127.0.0.1:1"]]), Ok(vec![local.parse().unwrap()]));
        assert_eq!(own([&[local, public], &[remote]]), Ok(vec![public.parse().unwrap()]));
        let message = own([&[local], &[remote]]).unwrap_err().to_string();
        assert!(message.contains("(a:1) resolves to the loopback address 127.0.1.1"), "{message}");
    }
}
