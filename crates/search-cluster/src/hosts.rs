//! The list of a cluster's processes.

use std::{collections::HashSet, net::SocketAddr, num::NonZeroU16, str::FromStr};

use crate::Peer;

/// The address of each process, parsed from one `host:port` a line.
///
/// Blank lines, and what follows a `#`, count for nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosts(Vec<String>);

/// A fault in a list of hosts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct HostsError {
    /// The line, from 1.
    pub line: usize,
    cause: String,
}

impl Hosts {
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn peer(&self, process: usize) -> Peer {
        Peer { process, address: self.0[process].clone() }
    }
}

impl FromStr for Hosts {
    type Err = HostsError;

    fn from_str(text: &str) -> Result<Self, HostsError> {
        let (mut addresses, mut seen) = (Vec::new(), HashSet::new());
        let text = text.trim_start_matches('\u{feff}');
        for (line, text) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let text = text.split_once('#').map_or(text, |(before, _)| before);
            let address = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
            let cause = if address.is_empty() {
                continue;
            } else if !is_host_and_port(address) {
                "is not `host:port`, with a port from 1 to 65535"
            } else if is_wildcard(address) {
                "names no one machine: give the address by which the others reach it"
            } else if !seen.insert(spelling(address)) {
                "stands twice, but each process needs an address of its own"
            } else {
                addresses.push(address.to_owned());
                continue;
            };
            return Err(HostsError { line, cause: format!("{address:?} {cause}") });
        }
        if addresses.is_empty() {
            return Err(HostsError { line: 1, cause: "there is no `host:port` here".to_owned() });
        }
        Ok(Self(addresses))
    }
}

fn is_host_and_port(address: &str) -> bool {
    let Some((host, port)) = address.rsplit_once(':') else { return false };
    let is_name =
        !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    port.parse::<NonZeroU16>().is_ok() && (is_name || address.parse::<SocketAddr>().is_ok())
}

/// One spelling for all the ways to write a valid address.
fn spelling(address: &str) -> (String, u16) {
    if let Ok(address) = address.parse::<SocketAddr>() {
        return (address.ip().to_canonical().to_string(), address.port());
    }
    let (host, port) = address.rsplit_once(':').unwrap_or_default();
    (host.trim_end_matches('.').to_lowercase(), port.parse().unwrap_or_default())
}

/// Whether a listener would take this for every address of its machine. The system reads `0` and
/// `0.0` as `0.0.0.0`.
fn is_wildcard(address: &str) -> bool {
    let is_zeros =
        |(host, _): (&str, _)| host.chars().all(|c| "0.xX".contains(c)) && host.starts_with('0');
    address.rsplit_once(':').is_some_and(is_zeros)
        || address.parse().is_ok_and(|a: SocketAddr| a.ip().to_canonical().is_unspecified())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_list_as_people_type_it() {
        let hosts = "\u{feff}# rack 1\r\n  node-1.lan:7000 \r\n\r\n[::1]:7001\t# spare\r127.0.0.1:9\r\n\x1a";
        let expected = ["node-1.lan:7000", "[::1]:7001", "127.0.0.1:9"].map(String::from);
        assert_eq!(hosts.parse(), Ok(Hosts(expected.into())));
    }

    #[test]
    fn names_the_line_of_a_fault() {
        let wildcards = ["0.0.0.0:1", "0:1", "0x0.0:1", "[::]:1", "[::ffff:0.0.0.0]:1"];
        for fault in
            ["b", "b:", ":1", "b:0", "b:65536", "b:1 c:2", "::1", "a:1"].iter().chain(&wildcards)
        {
            let error = format!("a:1\n\n{fault}\n").parse::<Hosts>().unwrap_err();
            assert_eq!(error.line, 3);
            assert!(error.to_string().contains(fault));
        }
        for twice in ["a:1\nA.:01", "[::1]:1\n[0::01]:1", "10.0.0.1:1\n[::ffff:10.0.0.1]:1"] {
            assert!(twice.parse::<Hosts>().unwrap_err().to_string().contains("stands twice"));
        }
        assert!("\n# none\n".parse::<Hosts>().is_err());
    }
}
