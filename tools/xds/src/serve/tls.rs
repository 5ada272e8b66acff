//! Mutual TLS, and the names in a client's certificate.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use jitsonnet_repository::read_limited;
use jitsonnet_runtime::Error;
use tonic::transport::{Certificate, CertificateDer, Identity, ServerTlsConfig};

const MOST_MEBIBYTES: u64 = 4;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);

pub struct Files {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub client_ca: PathBuf,
}

impl Files {
    pub fn read(&self) -> Result<ServerTlsConfig, Error> {
        let certificate = read_pem("tls-cert", &self.certificate, "CERTIFICATE")?;
        let key = read_pem("tls-key", &self.key, "PRIVATE KEY")?;
        let client_ca = read_pem("client-ca", &self.client_ca, "CERTIFICATE")?;
        Ok(ServerTlsConfig::new()
            .identity(Identity::from_pem(certificate, key))
            .client_ca_root(Certificate::from_pem(client_ca))
            .timeout(HANDSHAKE_TIME))
    }
}

fn read_pem(flag: &str, path: &PathBuf, label: &str) -> Result<Vec<u8>, Error> {
    let fail = |cause| Error::io(format!("--{flag} {}: {cause}", path.display()));
    let bytes = File::open(path).and_then(|file| read_limited(file, MOST_MEBIBYTES));
    let bytes = bytes.map_err(|cause| fail(cause.to_string()))?;
    let text = String::from_utf8_lossy(&bytes);
    if text.contains("ENCRYPTED") && label == "PRIVATE KEY" {
        return Err(fail("the key is encrypted; decrypt it first".to_owned()));
    }
    match text.contains(&format!("{label}-----")) {
        true => Ok(bytes),
        false => Err(fail(format!("expected a {} in PEM", label.to_lowercase()))),
    }
}

/// The DNS and URI names of the first certificate, which the handshake has verified.
pub fn names(chain: &[CertificateDer]) -> Vec<String> {
    let Some(Ok(own)) = chain.first().map(webpki::EndEntityCert::try_from) else {
        return Vec::new();
    };
    own.valid_dns_names().chain(own.valid_uri_names()).map(str::to_owned).collect()
}
