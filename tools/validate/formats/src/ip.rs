//! IP addresses and networks. Older fields of Kubernetes allow leading zeros, which the `lenient` forms accept.

use std::fmt;
use std::net::IpAddr;

/// An address with no zone and no leading zeros in its decimal parts.
pub fn parse(text: &str) -> Option<IpAddr> {
    text.parse().ok()
}

/// Reads `010.0.0.1` as `10.0.0.1`.
pub fn parse_lenient(text: &str) -> Option<IpAddr> {
    parse(text).or_else(|| parse(&without_leading_zeros(text)))
}

fn without_leading_zeros(text: &str) -> String {
    let mut trimmed = String::with_capacity(text.len());
    for mut part in text.split_inclusive(['.', ':', '/']) {
        while part.starts_with('0') && part.as_bytes().get(1).is_some_and(u8::is_ascii_hexdigit) {
            part = &part[1..];
        }
        trimmed.push_str(part);
    }
    trimmed
}

/// Whether it is an IPv4 address in the form of IPv6, such as `::ffff:1.2.3.4`.
pub fn is_mapped(address: IpAddr) -> bool {
    address.to_canonical() != address
}

/// An address and the length of its network's prefix. The address may have bits set after the prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr {
    pub address: IpAddr,
    pub prefix_length: u8,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Cidr> {
        let (address, length) = text.split_once('/')?;
        let address = parse(address)?;
        let is_plain = length == "0" || !length.starts_with(['0', '+']);
        let most = if address.is_ipv4() { 32 } else { 128 };
        Some(Cidr {
            address,
            prefix_length: length.parse().ok().filter(|&length| is_plain && length <= most)?,
        })
    }

    pub fn parse_lenient(text: &str) -> Option<Cidr> {
        Cidr::parse(text).or_else(|| Cidr::parse(&without_leading_zeros(text)))
    }

    /// With the bits after the prefix cleared.
    pub fn masked(self) -> Cidr {
        let mask = !u128::MAX.checked_shr(self.prefix_length.into()).unwrap_or(0);
        let address = match self.address {
            IpAddr::V4(address) => IpAddr::V4((address.to_bits() & (mask >> 96) as u32).into()),
            IpAddr::V6(address) => IpAddr::V6((address.to_bits() & mask).into()),
        };
        Cidr { address, ..self }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        Cidr { address, ..self }.masked() == self.masked()
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.address, self.prefix_length)
    }
}
