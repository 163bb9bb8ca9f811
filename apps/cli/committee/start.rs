//! Before a ceremony: identities, and the list of trustees.

use std::path::PathBuf;

use heirloom::committee::{Ceremony, Identity, Trustee};

use super::{board, load, print_ceremony, print_fingerprint};
use crate::support::{Failure, files};

/// Make a trustee's secret identity, and its public half beside it
#[derive(clap::Args)]
pub(super) struct NewIdentity {
    /// The secret file. The public one has the same name with .pub added
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl NewIdentity {
    pub(super) fn run(self) -> Result<(), Failure> {
        let identity = Identity::generate();
        let mut public = self.out.clone().into_os_string();
        public.push(".pub");
        let public = (public.as_ref(), &identity.trustee().to_bytes()[..]);
        files::create_pair((&self.out, &identity.to_bytes()), public)?;
        print_fingerprint("trustee", identity.trustee().fingerprint())
    }
}

/// Start a ceremony, in a folder that the trustees share or copy among themselves
#[derive(clap::Args)]
pub(super) struct Init {
    /// The folder for the ceremony's public files
    #[arg(long, value_name = "DIR")]
    board: PathBuf,

    /// How many trustees it takes to open a signature or recover the key
    #[arg(long, value_name = "COUNT")]
    threshold: u32,

    /// The trustees' public identities. They are numbered from 1, in this order
    #[arg(required = true, value_name = "TRUSTEE.pub")]
    trustees: Vec<PathBuf>,
}

impl Init {
    pub(super) fn run(self) -> Result<(), Failure> {
        let trustees = self.trustees.iter().map(|path| load(path, Trustee::from_bytes));
        let ceremony = Ceremony::new(self.threshold, &trustees.collect::<Result<Vec<_>, _>>()?)?;
        files::create_folder(&self.board)?;
        files::create(&self.board.join(board::CEREMONY), &ceremony.to_bytes())?;
        print_ceremony(&ceremony)
    }
}
