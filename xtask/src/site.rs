//! Building and serving the site with Trunk.

use crate::offline;
use crate::process::{announce, command, root, run};
use crate::tools::{self, Cache, Node};
use anyhow::{Context, Result};
use std::env;
use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::Command;

#[derive(clap::Args)]
pub struct ServeOptions {
    /// The port to listen on
    #[arg(long, default_value_t = 8080, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,
    /// Open the page in the browser once it is built
    #[arg(long)]
    open: bool,
    /// Skip optimization: rebuilds are quick, but the page is large and slow
    #[arg(long)]
    dev: bool,
}

impl ServeOptions {
    /// Trunk would notice a taken port only after minutes of building.
    pub fn check_port(&self) -> Result<()> {
        let socket = self.socket();
        TcpListener::bind(socket).with_context(|| format!("cannot listen on {socket}; try another --port"))?;
        Ok(())
    }

    fn socket(&self) -> SocketAddr {
        SocketAddr::new(self.address, self.port)
    }
}

/// The tools that build the site, all installed.
pub struct Site {
    trunk: PathBuf,
    search_path: OsString,
    uses_other_rust: bool,
}

impl Site {
    pub fn set_up(node: &Node) -> Result<Site> {
        let cache = Cache::open()?;
        let other_rust = tools::rust_for_wasm(&cache)?;
        let trunk = tools::trunk(&cache)?;
        let programs = [tools::wasm_bindgen(&cache)?, tools::wasm_opt(&cache, node)?];

        let inherited: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        // A tool that was found on PATH keeps its place there, lest its neighbours shadow the ones we installed.
        let installed = programs.iter().filter_map(|program| program.parent()).map(PathBuf::from);
        let installed = installed.filter(|folder| !inherited.contains(folder));
        let search_path = env::join_paths(other_rust.iter().cloned().chain(installed).chain(inherited.clone()))?;
        Ok(Site { trunk, search_path, uses_other_rust: other_rust.is_some() })
    }

    /// Builds the release site, and returns its folder.
    pub fn build(&self, node: &Node) -> Result<PathBuf> {
        announce("Building the site");
        run(self.trunk("build").arg("--release"))?;
        finish(node)?;
        Ok(root().join("dist"))
    }

    pub fn serve(&self, options: &ServeOptions) -> Result<()> {
        announce(format!("Building the site, to serve it at http://{}/", options.socket()));
        let mut trunk = self.trunk("serve");
        trunk.args(["--address", &options.address.to_string(), "--port", &options.port.to_string()]);
        // A served page has Trunk's reload script in it, so it must not end up in dist/.
        trunk.arg("--dist").arg(target_folder().join("served"));
        if !options.dev {
            trunk.arg("--release");
        }
        if options.open {
            trunk.arg("--open");
        }
        run(&mut trunk)
    }

    fn trunk(&self, verb: &str) -> Command {
        let mut trunk = command(&self.trunk);
        trunk.args([verb, "--offline", "--skip-version-check"]);
        trunk.env("PATH", &self.search_path).env("CARGO_TARGET_DIR", target_folder());
        // Trunk takes only `true` or `false` here, and refuses the usual `NO_COLOR=1`.
        if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            trunk.env("NO_COLOR", "true");
        }
        if self.uses_other_rust {
            // These point at the toolchain that built xtask.
            for name in ["CARGO", "RUSTC", "RUSTUP_TOOLCHAIN", "LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"] {
                trunk.env_remove(name);
            }
        }
        trunk
    }
}

/// Adds the service worker and the single file to the site in `dist/`.
pub fn finish(node: &Node) -> Result<()> {
    announce("Adding the service worker and the single file");
    run(node.npm().args(["run", "--silent", "bundle-offline"]))?;
    offline::add_to(&root().join("dist"), &root().join("target").join("bundle-offline"))
}

/// The site may be built by another Rust than the tests, and two toolchains in one folder undo each other's work.
fn target_folder() -> PathBuf {
    root().join("target").join("web")
}
