//! A child process together with those that it starts. They are spared the terminal's Ctrl-C, and are killed together.

use std::io;
use std::process::{Child, Command};

/// A process group on Unix, and a job object on Windows. Dropping it kills its processes.
pub(super) struct Group {
    pub leader: Child,
    /// Windows kills a job's processes when this is closed, which happens even if this program is killed.
    #[cfg(windows)]
    _job: win32job::Job,
}

impl Group {
    #[cfg(not(windows))]
    pub fn spawn(command: &mut Command) -> io::Result<Group> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        Ok(Group { leader: command.spawn()? })
    }

    #[cfg(windows)]
    pub fn spawn(command: &mut Command) -> io::Result<Group> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        use win32job::{ExtendedLimitInfo, Job};

        /// The child gets a hidden console of its own, which the keys pressed in ours do not reach.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let leader = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // This fails if the program has already gone, which the wait for its answer finds out.
        _ = job.assign_process(leader.as_raw_handle() as isize);
        Ok(Group { leader, _job: job })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // These fail only if the program has already gone.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.leader),
            rustix::process::Signal::KILL,
        );
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
