//! Which addresses a page may have.
//!
//! The model chooses the URL, and a page can tell the model what to choose. It must not get to
//! the user's router, or to a cloud machine's credentials.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// The check that every address of `url`'s host must pass.
pub fn rule(url: &Url) -> fn(IpAddr) -> bool {
    match url.host() {
        Some(Host::Domain(_)) => |ip| is_public(ip) || is_fake(ip),
        _ => is_public,
    }
}

/// The last labels of names that only a private network uses.
const PRIVATE_DOMAINS: &str =
    "arpa corp home internal intranet lan local localdomain localhost private";

/// Whether `url`'s host is private by its name alone. A proxy may know a name that has no address
/// here, so the check of the addresses is not enough.
pub fn has_private_name(url: &Url) -> bool {
    let Some(name) = url.domain() else {
        return false;
    };
    match name.trim_end_matches('.').rsplit_once('.') {
        Some((_, last)) => PRIVATE_DOMAINS.split(' ').any(|domain| domain == last),
        None => true,
    }
}

/// Whether the user named `url`'s host, as `HOST` or `HOST:PORT`.
pub fn is_named(url: &Url, allow_hosts: &[String]) -> bool {
    let host = url.host_str().unwrap_or_default();
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    let spellings = [host, host.trim_matches(['[', ']']), &with_port];
    allow_hosts.iter().any(|named| {
        spellings
            .iter()
            .any(|spelling| named.trim().eq_ignore_ascii_case(spelling))
    })
}

/// A fake-IP proxy answers every look-up from 198.18.0.0/15, and routes by the name.
fn is_fake(ip: IpAddr) -> bool {
    matches!(ip.to_canonical(), IpAddr::V4(ip) if matches!(ip.octets(), [198, 18 | 19, ..]))
}

fn is_public(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => is_public_v4(ip),
        IpAddr::V6(ip) => is_public_v6(ip),
    }
}

fn is_public_v4(ip: Ipv4Addr) -> bool {
    // "This network", carrier NAT, protocol assignments, benchmarking, multicast and reserved.
    let is_special = matches!(
        ip.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    !(is_special
        || ip.is_loopback()
        || ip.is_private()
        || ip.is_link_local()
        || ip.is_documentation())
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    let embeds_public =
        |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match ip.segments() {
        // IPv4-mapped and NAT64.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            embeds_public(high, low)
        }
        // ISATAP, under any prefix.
        [.., 0 | 0x200, 0x5efe, high, low] if !embeds_public(high, low) => false,
        // 6to4.
        [0x2002, high, low, ..] => embeds_public(high, low),
        // Teredo with the other protocol assignments, and documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(host: &str, ip: &str) -> bool {
        rule(&format!("http://{host}/").parse().unwrap())(ip.parse().unwrap())
    }

    #[test]
    fn only_public_addresses_pass() {
        let refused = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 \
            64:ff9b::10.0.0.1 64:ff9b:1::10.0.0.1 2002:a00:1:: 2001:0:808:808::f5ff:fffe 2600::5efe:10.0.0.1";
        for ip in refused.split(' ') {
            assert!(!passes("site.test", ip), "{ip}");
        }
        for ip in
            "8.8.8.8 172.32.0.1 2600::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808::".split(' ')
        {
            assert!(passes("site.test", ip), "{ip}");
        }
    }

    #[test]
    fn a_name_of_a_private_network_is_known_without_dns() {
        let is_private = |host| has_private_name(&format!("http://{host}/").parse().unwrap());
        for host in "wiki wiki. Printer.LOCAL db.internal. nas.lan:8080 box.home.arpa".split(' ') {
            assert!(is_private(host), "{host}");
        }
        for host in "example.com local.example.com example.plan [2600::1]".split(' ') {
            assert!(!is_private(host), "{host}");
        }
    }

    #[test]
    fn a_fake_ip_passes_only_as_the_address_of_a_name() {
        assert!(passes("site.test", "198.19.0.7"));
        assert!(!passes("198.19.0.7", "198.19.0.7"));
    }

    #[test]
    fn a_host_is_named_with_or_without_its_port() {
        let named = ["Wiki.lan".into(), "box:8080".into(), "::1".into()];
        let is_named = |url: &str| is_named(&url.parse().unwrap(), &named);
        assert!(
            is_named("https://wiki.lan:3/")
                && is_named("http://box:8080/")
                && is_named("http://[::1]:9/")
        );
        assert!(
            !is_named("http://box/")
                && !is_named("http://a.wiki.lan/")
                && !is_named("http://wiki.lan@other/")
        );
    }
}
