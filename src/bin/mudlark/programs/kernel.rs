//! What Linux is asked to deny a program: files by Landlock, other calls by seccomp, and root's powers.

pub use platform::{abilities, confine};

#[derive(Default)]
pub struct Abilities {
    pub denies_files: bool,
    pub denies_calls: bool,
    pub changes_user: bool,
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod platform {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::io::{Error, Result};

    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        RulesetStatus, Scope, path_beneath_rules,
    };
    use rustix::process::{Gid, Signal, Uid};
    use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    /// Newer than the `libc` crate's lists, and the same on every architecture.
    const FCHMODAT2: i64 = 452;
    const SETXATTRAT: i64 = 463;
    const REMOVEXATTRAT: i64 = 466;
    /// On x86-64, a call's number with this bit set is the same call in the x32 ABI (seccomp(2)).
    const X32: i64 = 0x4000_0000;

    /// Each guard binds only the thread that tries it.
    pub fn abilities() -> super::Abilities {
        let try_each = || super::Abilities {
            denies_files: deny_files(&[], &[]).unwrap_or(false),
            denies_calls: deny_calls(false).is_ok(),
            changes_user: rustix::process::geteuid().is_root()
                && thread::capabilities(None).is_ok_and(|has| {
                    has.effective.contains(
                        CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::CHOWN,
                    )
                }),
        };
        std::thread::spawn(try_each).join().unwrap_or_default()
    }

    /// A `user` of 0 stays who we are. That will not do where only another user's rights confine it.
    pub fn confine(
        readable: &[OsString],
        user: u32,
        may_make_programs: bool,
        reads_as_root: bool,
    ) -> Result<()> {
        if user == 0 && !reads_as_root {
            return Err(Error::other("this machine has no other user to run it as"));
        }
        deny_files(readable, &[".", "/dev/null", "/dev/tty", "/dev/stdout"])
            .map_err(Error::other)?;
        if rustix::process::geteuid().is_root() {
            stop_being_root(user, reads_as_root)?;
        }
        // A change of user clears this, so it comes after.
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let _ = deny_calls(may_make_programs);
        Ok(())
    }

    /// A toolchain may lie in root's own folder, so the right to read is kept, within what Landlock allows.
    fn stop_being_root(user: u32, reads_as_root: bool) -> Result<()> {
        let kept = thread::capabilities(None)?.permitted
            & if reads_as_root {
                CapabilitySet::DAC_READ_SEARCH
            } else {
                CapabilitySet::empty()
            };
        let _ = thread::set_capabilities_secure_bits(
            CapabilitiesSecureBits::NO_SETUID_FIXUP | CapabilitiesSecureBits::NO_ROOT,
        );
        if user != 0 {
            let _ = thread::set_thread_groups(&[]);
            thread::set_keep_capabilities(true)?;
            thread::set_thread_res_gid(
                Gid::from_raw(user),
                Gid::from_raw(user),
                Gid::from_raw(user),
            )?;
            thread::set_thread_res_uid(
                Uid::from_raw(user),
                Uid::from_raw(user),
                Uid::from_raw(user),
            )?;
        }
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: kept,
                permitted: kept,
                inheritable: kept,
            },
        )?;
        if !kept.is_empty() {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(())
    }

    /// Newer kernels also deny signals to processes outside.
    fn deny_files(
        readable: &[OsString],
        writable: &[&str],
    ) -> std::result::Result<bool, RulesetError> {
        let all = AccessFs::from_all(ABI::V3);
        let rules = Ruleset::default()
            .handle_access(all)?
            .handle_access(AccessNet::from_all(ABI::V4))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?;
        let writable = path_beneath_rules(writable, all);
        let rules = rules
            .add_rules(writable)?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V3)))?;
        Ok(rules.restrict_self()?.ruleset != RulesetStatus::NotEnforced)
    }

    /// The calls that Landlock lets through: sockets, changes to what a file says of itself, truncation before Linux 6.2,
    /// memory that no process is charged for, and ways to leave the session by which processes are counted.
    fn deny_calls(may_make_programs: bool) -> std::result::Result<(), Box<dyn std::error::Error>> {
        use libc::*;
        let when = |argument: u8, test: SeccompCmpOp, value: i32| {
            SeccompRule::new(vec![SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                test,
                value as u64,
            )?])
        };
        let has = |argument: u8, mask: i32, value: i32| {
            when(argument, SeccompCmpOp::MaskedEq(mask as u64), value)
        };
        let truncates = |argument| {
            [O_RDONLY, O_ACCMODE]
                .into_iter()
                .map(|mode| {
                    has(
                        argument,
                        O_ACCMODE & !O_PATH | O_TRUNC,
                        mode & !O_PATH | O_TRUNC,
                    )
                })
                .collect::<std::result::Result<Vec<_>, _>>()
        };
        // Under our umask, 700 is the mode that a linker asks for.
        let changes_mode = |argument| {
            may_make_programs
                .then(|| when(argument, SeccompCmpOp::Ne, 0o700))
                .into_iter()
                .collect::<std::result::Result<Vec<_>, _>>()
        };
        let always = [
            SYS_socket,
            SYS_io_uring_setup,
            SYS_fchown,
            SYS_fchownat,
            SYS_utimensat,
            SYS_setxattr,
            SYS_lsetxattr,
            SYS_fsetxattr,
            SYS_removexattr,
            SYS_lremovexattr,
            SYS_fremovexattr,
            SETXATTRAT,
            REMOVEXATTRAT,
            FCHMODAT2,
            SYS_truncate,
            SYS_openat2,
            SYS_open_by_handle_at,
            SYS_memfd_create,
            SYS_shmget,
            SYS_setsid,
        ];
        let mut denied: BTreeMap<i64, Vec<SeccompRule>> =
            always.into_iter().map(|call| (call, Vec::new())).collect();
        let shares_memory = has(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS)?;
        denied.extend([
            (SYS_mmap, vec![shares_memory]),
            (SYS_openat, truncates(2)?),
            (SYS_fchmod, changes_mode(1)?),
            (SYS_fchmodat, changes_mode(2)?),
        ]);
        #[cfg(target_arch = "x86_64")]
        {
            denied.extend(
                [SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]
                    .map(|call| (call, Vec::new())),
            );
            denied.extend([(SYS_open, truncates(1)?), (SYS_chmod, changes_mode(1)?)]);
        }
        let in_x32: Vec<_> = denied.keys().map(|call| (call | X32, Vec::new())).collect();
        denied.extend(in_x32);
        let filter = SeccompFilter::new(
            denied,
            SeccompAction::Allow,
            SeccompAction::Errno(EACCES as u32),
            std::env::consts::ARCH.try_into()?,
        )?;
        Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
    }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
mod platform {
    pub fn abilities() -> super::Abilities {
        super::Abilities::default()
    }

    pub fn confine(_: &[std::ffi::OsString], _: u32, _: bool, _: bool) -> std::io::Result<()> {
        Ok(())
    }
}
