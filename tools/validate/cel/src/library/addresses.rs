//! IP addresses and networks.

use std::net::IpAddr;

use jitsonnet_formats::ip::{self, Cidr};

use super::{Function, cost};
use crate::runtime::{Cause, Outcome};
use crate::value::Value::{self, Bool, Int, Ip, String};

const CHECK: &str = "(string) -> bool";
const KIND: &str = "IP.() -> bool";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "ip" => function!("(string) -> IP; CIDR.() -> IP", address_cost, |cx|
            [String(text)] => Ok(Ip(cx.arena.alloc(address(text)?))),
            [Value::Cidr(cidr)] => Ok(Ip(&cidr.address)),
        ),
        "isIP" => {
            function!(CHECK, cost::one_pass, |_| [String(text)] => Ok(Bool(address(text).is_ok())))
        }
        "ip.isCanonical" => {
            function!(CHECK, cost::two_passes, |_| [String(text)] => Ok(Bool(address(text)?.to_string() == text)))
        }
        "family" => {
            function!("IP.() -> int", cost::unit, |_| [Ip(address)] => Ok(Int(if address.is_ipv4() { 4 } else { 6 })))
        }
        "isUnspecified" => {
            function!(KIND, cost::unit, |_| [Ip(address)] => Ok(Bool(address.is_unspecified())))
        }
        "isLoopback" => {
            function!(KIND, cost::unit, |_| [Ip(address)] => Ok(Bool(address.is_loopback())))
        }
        "isLinkLocalUnicast" => {
            function!(KIND, cost::unit, |_| [Ip(address)] => Ok(Bool(is_link_local(address))))
        }
        "isLinkLocalMulticast" => function!(KIND, cost::unit, |_|
            [Ip(IpAddr::V4(address))] => Ok(Bool(address.octets().starts_with(&[224, 0, 0]))),
            [Ip(IpAddr::V6(address))] => Ok(Bool(address.segments()[0] & 0xff0f == 0xff02)),
        ),
        "isGlobalUnicast" => {
            function!(KIND, cost::unit, |_| [Ip(address)] => Ok(Bool(is_global_unicast(address))))
        }
        "cidr" => function!("(string) -> CIDR", cost::one_pass, |cx|
            [String(text)] => Ok(Value::Cidr(cx.arena.alloc(network(text)?)))
        ),
        "isCIDR" => {
            function!(CHECK, cost::one_pass, |_| [String(text)] => Ok(Bool(network(text).is_ok())))
        }
        "masked" => function!("CIDR.() -> CIDR", cost::unit, |cx|
            [Value::Cidr(cidr)] => Ok(Value::Cidr(cx.arena.alloc(cidr.masked())))
        ),
        "prefixLength" => {
            function!("CIDR.() -> int", cost::unit, |_| [Value::Cidr(cidr)] => Ok(Int(cidr.prefix_length.into())))
        }
        "containsIP" => function!("CIDR.(string) -> bool; CIDR.(IP) -> bool", containment_cost, |_|
            [Value::Cidr(cidr), Ip(address)] => Ok(Bool(cidr.contains(*address))),
            [Value::Cidr(cidr), String(text)] => Ok(Bool(cidr.contains(address(text)?))),
        ),
        "containsCIDR" => function!(
            "CIDR.(string) -> bool; CIDR.(CIDR) -> bool",
            |arguments| containment_cost(arguments) + cost::one_pass(arguments) + 1,
            |_|
            [Value::Cidr(outer), Value::Cidr(inner)] => Ok(Bool(encloses(*outer, *inner))),
            [Value::Cidr(outer), String(text)] => Ok(Bool(encloses(*outer, network(text)?))),
        ),
        _ => return None,
    })
}

fn address_cost(arguments: &[Value]) -> u64 {
    if let [String(_)] = arguments { cost::one_pass(arguments) } else { 1 }
}

fn containment_cost(arguments: &[Value]) -> u64 {
    cost::two_passes(arguments)
        + if let String(_) = arguments[1] { cost::one_pass(&arguments[1..]) } else { 0 }
}

fn address<'a>(text: &str) -> Outcome<'a, IpAddr> {
    let address = ip::parse(text).filter(|&address| !ip::is_mapped(address));
    address.ok_or(&Cause::Error(
        "an IP address must be like \"10.0.0.1\" or \"fd00::1\", with no zone or mapped IPv4",
    ))
}

fn network<'a>(text: &str) -> Outcome<'a, Cidr> {
    let network = Cidr::parse(text).filter(|cidr| !ip::is_mapped(cidr.address));
    network.ok_or(&Cause::Error(
        "a CIDR must be like \"10.0.0.0/8\" or \"fd00::/64\", with no zone or mapped IPv4",
    ))
}

fn encloses(outer: Cidr, inner: Cidr) -> bool {
    outer.prefix_length <= inner.prefix_length && outer.contains(inner.address)
}

fn is_link_local(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

/// Private addresses count as global.
fn is_global_unicast(address: &IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(address) if address.is_broadcast());
    !(is_broadcast
        || address.is_unspecified()
        || address.is_loopback()
        || address.is_multicast()
        || is_link_local(address))
}
