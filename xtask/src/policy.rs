//! The content security policy. A static host sends no headers of ours, so it stands in each page.

use crate::offline::integrity;
use anyhow::{Context, Result};

/// Where the code and the files of the site come from.
pub const OWN_HOST: &str = "'self'";
/// The single file unpacks itself from `data:` into `blob:`.
pub const OWN_MEMORY: &str = "blob:";

const CHARSET: &str = r#"<meta charset="utf-8" />"#;
pub const START: &str = r#"<meta http-equiv="Content-Security-Policy" content=""#;

/// The page with a policy that lets it run its own inline scripts, load from `source`, and nothing else.
pub fn add_to(page: &str, source: &str) -> Result<String> {
    let hashes: String = inline_scripts(page).map(|script| format!(" '{}'", integrity(script.as_bytes()))).collect();
    // Yew and CodeMirror set styles inline. The graph's picture is a blob, and fonts and squiggles are `data:`.
    let policy = format!(
        "default-src 'none'; script-src {source} 'wasm-unsafe-eval'{hashes}; worker-src {source}; \
         connect-src {source} data:; style-src {source} 'unsafe-inline'; img-src 'self' blob: data:; font-src {source} data:; \
         base-uri 'none'; form-action 'none'"
    );
    // It governs only what follows it.
    let (before, rest) = page.split_once(CHARSET).context("the page names no charset")?;
    Ok(format!(r#"{before}{CHARSET}{START}{policy}" />{rest}"#))
}

/// As the browser reads them.
fn inline_scripts(page: &str) -> impl Iterator<Item = String> {
    let scripts = page.split("</script>").filter_map(|part| part.split_once("<script")?.1.split_once('>'));
    let runs = scripts.filter(|(attributes, _)| !attributes.contains("src=") && !attributes.contains("data-file="));
    runs.map(|(_, script)| script.replace("\r\n", "\n"))
}
