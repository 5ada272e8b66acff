//! A server in a process of its own, on loopback.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tonic::transport::{Channel, Endpoint};

pub const PATIENCE: Duration = Duration::from_secs(60);

/// A folder with a program in `mesh.jsonnet`.
pub struct Project {
    folder: TempDir,
    pub binary: PathBuf,
}

pub struct Server {
    pub child: Child,
    pub address: String,
    admin: String,
    log: PathBuf,
}

impl Project {
    pub fn new(program: &str) -> Project {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let project = Project { folder, binary: env!("CARGO_BIN_EXE_jitsonnet-xds").into() };
        project.write("mesh.jsonnet", program);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path("new"), text).unwrap();
        fs::rename(self.path("new"), self.path(name)).unwrap();
    }

    pub fn command(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.current_dir(&self.folder).env_clear().env("HOME", self.path("home"));
        command.arg("mesh.jsonnet").args(flags);
        command
    }

    pub fn serve(&self, flags: &[&str]) -> Server {
        let (file, log) = tempfile::NamedTempFile::new_in(&self.folder).unwrap().keep().unwrap();
        let mut command = self.command(&["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"]);
        let child = command.args(flags).stderr::<File>(file).spawn().unwrap();
        let mut server = Server { child, address: String::new(), admin: String::new(), log };
        let started = Instant::now();
        while !server.log().contains("listening on ") {
            assert!(server.child.try_wait().unwrap().is_none(), "{}", server.log());
            assert!(started.elapsed() < PATIENCE);
            std::thread::sleep(Duration::from_millis(5));
        }
        let log = server.log();
        let after =
            |label| log.lines().find_map(|line| line.strip_prefix(label)).unwrap().to_owned();
        (server.address, server.admin) = (after("listening on "), after("admin pages on http://"));
        server
    }
}

impl Server {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub async fn connect(&self) -> Channel {
        Endpoint::try_from(format!("http://{}", self.address)).unwrap().connect().await.unwrap()
    }

    pub fn page(&self, path: &str) -> String {
        let (mut connection, mut answer) =
            (TcpStream::connect(&self.admin).unwrap(), String::new());
        write!(connection, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        connection.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (page, start) = (self.page("/metrics"), format!("jitsonnet_xds_{name} "));
        page.lines().find_map(|line| line.strip_prefix(&start)).expect(&page).parse().unwrap()
    }

    pub async fn wait_until(&self, condition: impl Fn(&Server) -> bool) {
        let started = Instant::now();
        while !condition(self) {
            assert!(started.elapsed() < PATIENCE, "waited in vain, with this log:\n{}", self.log());
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    pub fn terminate(&mut self) -> ExitStatus {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
