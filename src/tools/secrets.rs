//! Which files usually hold secrets. The coding tools and `--docs` ask before they show a file.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Matches the end of a path in lower case.
const SECRET: &str = r"(?x) (^|/) (
    \.env(rc)? ([._-][^/]*)? | [^/]*\.env | \.dev\.vars
  # private keys and key stores
  | id_(rsa|dsa|ecdsa|ed25519) [^/]* | [^/.]*[_-](key|rsa|ed25519)
  | [^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate) (\.(bak|backup|old))?
  # the login files of common programs
  | [._](netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|vault-token) | kubeconfig
  | \.(ssh|gnupg|aws|kube|docker|secrets)/[^/]+ | gh/hosts\.yml
  # data files that are named after what they hold
  | ([^/]*[._-])? (secrets?|credentials?|passwords?|token|api[_-]?keys?|service[_-]?account)
    ( ([._-][^/]*)? \.(json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv) )?
) $";

/// A public key, or a template whose values are made up.
const PUBLIC: &str = r"[._-](pub|example|sample|template|dist)(\.[^/.]*)?$";

/// Whether the file at `path`, or the file that it links to, usually holds secrets.
pub(crate) fn holds_secrets(path: &Path) -> bool {
    has_secret_name(path)
        || path
            .canonicalize()
            .is_ok_and(|target| has_secret_name(&target))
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
            .git-credentials .aws/config secrets.json client_secret_12.json config/secrets.prod.yml passwords.txt";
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
