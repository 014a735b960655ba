//! Which files usually hold secrets. The coding tools and `--docs` check here before they show a
//! file to the model.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Matches the end of a path in lower case.
const SECRET: &str = r"(?x) (^|/) (
    \.env(rc)? ([._-][^/]*)? | [^/]*\.env | \.dev\.vars
  # private keys and key stores
  | id_(rsa|dsa|ecdsa|ed25519) [^/]* | [^/.]*[_-](key|rsa|ed25519)
  | [^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)
  # the login files of common programs
  | [._](netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|vault-token|boto|dockercfg)
  | \.(ssh|gnupg|aws|kube|docker|secrets)/[^/]+ | gh/hosts\.yml | \.git/config
  | kubeconfig | auth\.json | rclone\.conf | [^/]*\.tfvars\.json | secrets/[^/]+\.(json|ya?ml|txt)
  # data files that are named after what they hold
  | ([^/]*[._-])? (secrets?|credentials?|passwords?|token|api[_-]?keys?|service[_-]?account)
    ( ([._-][^/]*)? \.(json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv) )?
)
# a backup of any of them
(~ | \.(bak|backup|old|orig))? $";

/// A public key, or a template whose values are made up.
const PUBLIC: &str = r"[._-](pub|example|sample|template|dist)(\.[^/.]*)?$";

/// Whether the file at `path`, or the file that it links to, usually holds secrets.
pub(crate) fn holds_secrets(path: &Path) -> bool {
    has_secret_name(path)
        || path
            .canonicalize()
            .is_ok_and(|target| has_secret_name(&target) || is_private_key(&target))
}

/// A private key can have any name, but its first line says what it is.
fn is_private_key(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a FIFO would wait for ever.
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        _ = file.take(60).read_to_end(&mut start);
    }
    start.starts_with(b"-----BEGIN ") && start.windows(11).any(|part| part == b"PRIVATE KEY")
}

fn has_secret_name(path: &Path) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| [SECRET, PUBLIC].map(text::pattern));
    let [secret, public] = &*PATTERNS;
    let path = path.to_string_lossy().to_lowercase().replace('\\', "/");
    secret.is_match(&path) && !public.is_match(&path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_code_templates_and_public_keys() {
        let secret = ".env a/.ENV.local prod.env .envrc id_rsa id_ed25519_work deploy_key tls/server.pem .netrc \
            .git-credentials .aws/config secrets.json client_secret_12.json config/secrets.prod.yml passwords.txt \
            .env~ secrets.json.bak secrets/prod.yml .git/config";
        for path in secret.split(' ') {
            assert!(holds_secrets(Path::new(path)), "{path}");
        }
        let public = ".env.example .env.local.sample secrets.example.json id_rsa.pub .ssh/work.pub secrets.rs \
            token.py tokenizer.json docs/secrets.md environment.yml secrets/main.py .env/lib/a.py monkey";
        for path in public.split(' ') {
            assert!(!holds_secrets(Path::new(path)), "{path}");
        }
    }
}
