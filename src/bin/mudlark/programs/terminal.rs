//! The pseudo-terminal that a program reads and prints on.

use std::fs::File;
use std::io::{Read, Result};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, Winsize};

pub struct PseudoTerminal {
    pub ours: File,
    pub theirs: File,
}

impl PseudoTerminal {
    /// The terminal does not echo, so that all that is read from it is the program's own.
    pub fn open() -> Result<Self> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let theirs = rustix::fs::open(
            pty::ptsname(&ours, Vec::new())?,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let mut modes = termios::tcgetattr(&theirs)?;
        modes.local_modes.remove(LocalModes::ECHO);
        termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(
            &theirs,
            Winsize {
                ws_row: 24,
                ws_col: 80,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )?;
        Ok(Self {
            ours: ours.into(),
            theirs: theirs.into(),
        })
    }

    /// Adds what has been printed, after waiting a little for some. Returns whether there was any.
    pub fn listen(&mut self, output: &mut Vec<u8>, patience: Duration) -> bool {
        let mut buffer = [0; 8192];
        let length = if has_bytes(&self.ours, patience) {
            self.ours.read(&mut buffer).unwrap_or(0)
        } else {
            0
        };
        output.extend(&buffer[..length]);
        length > 0
    }
}

pub fn has_bytes(file: &File, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).unwrap_or_default();
    rustix::event::poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&patience))
        .is_ok_and(|ready| ready > 0)
}
