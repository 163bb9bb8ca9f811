//! Requests and their results. Each change is one statement, so processes can share the file.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use heirloom_core::Error;
use heirloom_core::text::escape;
use rusqlite::{Connection, OptionalExtension, params};
use zeroize::Zeroizing;

const FILE: &str = "heirloom.sqlite3";
const VERSION: i64 = 1;
/// A write-ahead log would keep deleted claims, and this journal is gone after each change. The
/// pages come to 128 MiB.
const SCHEMA: &str = "
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = EXTRA;
    PRAGMA max_page_count = 32768;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS requests (
        id TEXT PRIMARY KEY,
        secret_digest BLOB NOT NULL,
        expires_at INTEGER NOT NULL,
        keep_for INTEGER NOT NULL,
        redirect_uri TEXT,
        request TEXT,
        decryption_key TEXT,
        code_digest BLOB,
        result TEXT
    ) STRICT;
    CREATE INDEX IF NOT EXISTS by_expiry ON requests (expires_at);
    PRAGMA user_version = 1;
    COMMIT;";

pub(crate) struct Store(Mutex<Connection>);

/// Times are in seconds since 1970.
pub(crate) struct Entry {
    pub(crate) secret_digest: [u8; 32],
    pub(crate) expires_at: i64,
    /// How long its result is kept.
    pub(crate) keep_for: u32,
    pub(crate) redirect_uri: Option<String>,
    /// With the key, gone once it is answered.
    pub(crate) request: Option<String>,
    pub(crate) decryption_key: Option<Zeroizing<String>>,
    pub(crate) code_digest: Option<[u8; 32]>,
    pub(crate) result: Option<String>,
}

impl Store {
    pub(crate) fn open(folder: Option<&Path>) -> Result<Self, Error> {
        let connection = match folder {
            Some(folder) => Connection::open(private_file(folder)?),
            None => Connection::open_in_memory(),
        };
        let store = Self(Mutex::new(connection.map_err(failure)?));
        let version: i64 = store.with(|own| {
            own.busy_timeout(Duration::from_secs(5))?;
            own.query_row("PRAGMA user_version", [], |row| row.get(0))
        })?;
        if version > VERSION {
            return Err(Error::unsupported(
                "the database is from a later release; name another folder",
            ));
        }
        store.with(|own| own.execute_batch(SCHEMA)).map(|()| store)
    }

    pub(crate) fn insert(&self, id: &str, entry: &Entry) -> Result<(), Error> {
        let Entry { secret_digest, expires_at, keep_for, redirect_uri, request, .. } = entry;
        let key = entry.decryption_key.as_deref();
        let values = params![id, secret_digest, expires_at, keep_for, redirect_uri, request, key];
        self.with(|own| {
            own.execute("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", values)
                .map(drop)
        })
    }

    pub(crate) fn get(&self, id: &str, now: i64) -> Result<Option<Entry>, Error> {
        let entry = |row: &rusqlite::Row<'_>| {
            Ok(Entry {
                secret_digest: row.get("secret_digest")?,
                expires_at: row.get("expires_at")?,
                keep_for: row.get("keep_for")?,
                redirect_uri: row.get("redirect_uri")?,
                request: row.get("request")?,
                decryption_key: row.get::<_, Option<String>>("decryption_key")?.map(Zeroizing::new),
                code_digest: row.get("code_digest")?,
                result: row.get("result")?,
            })
        };
        let query = "SELECT * FROM requests WHERE id = ? AND expires_at > ?";
        self.with(|own| own.query_row(query, params![id, now], entry).optional())
    }

    /// Whether this was the request's one response. That is on the disk before anyone is told.
    pub(crate) fn settle(
        &self,
        id: &str,
        now: i64,
        result: &str,
        code_digest: Option<[u8; 32]>,
    ) -> Result<bool, Error> {
        let change = "UPDATE requests
            SET result = ?3, code_digest = ?4, expires_at = ?2 + keep_for, request = NULL, decryption_key = NULL
            WHERE id = ?1 AND result IS NULL AND expires_at > ?2";
        self.with(|own| Ok(own.execute(change, params![id, now, result, code_digest])? == 1))
    }

    pub(crate) fn remove(&self, id: &str) -> Result<(), Error> {
        self.with(|own| own.execute("DELETE FROM requests WHERE id = ?", [id]).map(drop))
    }

    pub(crate) fn sweep(&self, now: i64) -> Result<(), Error> {
        self.with(|own| own.execute("DELETE FROM requests WHERE expires_at <= ?", [now]).map(drop))
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        work(&self.0.lock().unwrap_or_else(PoisonError::into_inner)).map_err(failure)
    }
}

/// SQLite gives its journal the permissions of this file.
fn private_file(folder: &Path) -> Result<std::path::PathBuf, Error> {
    let (path, mut options) = (folder.join(FILE), fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let created =
        fs::create_dir_all(folder).and_then(|()| options.append(true).create(true).open(&path));
    created.map(|_| path).map_err(|cause| {
        Error::invalid_options(format!(
            "cannot keep a database in {}: {cause}",
            escape(&folder.to_string_lossy())
        ))
    })
}

fn failure(cause: rusqlite::Error) -> Error {
    Error::internal(format!("the database failed: {cause}"))
}
