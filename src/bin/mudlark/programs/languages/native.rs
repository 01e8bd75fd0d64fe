//! C and C++.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use mudlark::app::grading::Language;

use super::builder::{Builder, Built, Compilation, NotBuilt};
use crate::programs::launch::{Launch, Limits};
use crate::programs::toolchains::{self, Tool};

/// Marks must not depend on a compiler's default. The last rung of each forgives what Visual Studio and older GCCs do.
const C_LADDER: [&str; 2] = [
    "-std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion -Wno-error=incompatible-pointer-types -fcommon",
    "-x c++ -std=gnu++17 -fpermissive -include cstdlib -include ctime",
];
const CPP_LADDER: [&str; 3] = [
    "-std=gnu++17",
    "-std=gnu++20",
    "-std=gnu++14 -fpermissive -include cstdlib -include ctime -include string -include limits -include cmath -include cstring -include algorithm",
];
const COMMON: &str = "-Wall -Wno-unused -Wno-sign-compare -fdiagnostics-color=never -Dscanf_s=scanf -Dprintf_s=printf";
/// Without `-no-pie`, older sanitisers fail at random on newer kernels.
const SANITISERS: &str = "-fsanitize=address,bounds -fsanitize-recover=all -no-pie -rdynamic";
const GARBAGE: &str = "-ftrivial-auto-var-init=pattern";
const ZEROES: &str = "-ftrivial-auto-var-init=zero";
const SANITISER_OPTIONS: &str = "halt_on_error=0:detect_leaks=0:symbolize=0:log_path=sanitiser:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1:alloc_dealloc_mismatch=0:detect_odr_violation=0";
const WINDOWS_HEADERS: [&str; 8] = [
    "windows.h",
    "conio.h",
    "stdafx.h",
    "pch.h",
    "tchar.h",
    "dos.h",
    "process.h",
    "io.h",
];
const MAX_WARNINGS: usize = 6;
const MAX_MISSING_HEADERS: usize = 8;

struct Native<'a> {
    builder: &'a Builder<'a>,
    compiler: Tool,
    /// Those of the sanitisers and the filling of variables that this compiler has.
    extras: Vec<&'static str>,
    flags: Vec<OsString>,
}

/// A source that compiles.
struct Unit<'a> {
    source: &'a Path,
    object: PathBuf,
    command: Launch,
    warnings: Vec<String>,
    has_main: bool,
}

pub fn build(builder: &Builder<'_>, sources: &[&Path]) -> Result<Vec<Built>, NotBuilt> {
    let c = toolchains::require(&["cc", "gcc", "clang"], "C compiler", "gcc");
    let cpp = toolchains::require(&["c++", "g++", "clang++"], "C++ compiler", "g++");
    let native = Native::new(
        builder,
        if sources.iter().all(|source| is_c(source)) {
            c
        } else {
            cpp.clone()
        }
        .map_err(NotBuilt::NotTried)?,
    )?;
    let (mut units, mut failure) = (Vec::new(), None);
    for (number, source) in sources.iter().enumerate() {
        match native.compile(source, number, sources.len() == 1)? {
            Ok(unit) => units.push(unit),
            Err(compilation) => failure = failure.or(Some(compilation)),
        }
    }
    let mut programs = Vec::new();
    for main in units.iter().filter(|unit| unit.has_main) {
        let is_cpp = |unit: &&Unit<'_>| {
            !is_c(unit.source) || unit.command.words.iter().any(|word| word == "c++")
        };
        let linker = match &cpp {
            Ok(cpp) if units.iter().any(|unit| is_cpp(&unit)) => cpp,
            _ => &native.compiler,
        };
        match native.link(linker, main, &units)? {
            Ok(built) => programs.push(built),
            Err(compilation) => failure = failure.or(Some(compilation)),
        }
    }
    match failure {
        Some(compilation) if programs.is_empty() => Err(compilation.broken()),
        _ => Ok(programs),
    }
}

fn is_c(source: &Path) -> bool {
    source.extension().is_some_and(|extension| extension == "c")
}

impl<'a> Native<'a> {
    fn new(builder: &'a Builder<'a>, compiler: Tool) -> Result<Self, NotBuilt> {
        let random = builder.provide("include/random", include_str!("../steer/include/random"))?;
        let mut flags: Vec<OsString> = COMMON.split(' ').map(Into::into).collect();
        flags.extend(["-isystem".into(), random.with_file_name("").into()]);
        let mut folders: Vec<&Path> = builder
            .scratch()
            .files
            .iter()
            .filter_map(|file| file.parent())
            .collect();
        folders.dedup();
        flags.extend(
            folders
                .into_iter()
                .flat_map(|folder| ["-idirafter".into(), folder.into()]),
        );
        let mut native = Self {
            builder,
            compiler,
            extras: Vec::new(),
            flags,
        };
        native.extras = native.extras();
        Ok(native)
    }

    fn extras(&self) -> Vec<&'static str> {
        static EXTRAS: OnceLock<Vec<&'static str>> = OnceLock::new();
        let works = |flags: &&str| {
            let source = self
                .builder
                .provide("trial.c", "int main(void) { return 0; }\n");
            let compile = Launch::of(&self.compiler, Limits::COMPILER)
                .with(flags.split(' '))
                .with(["-o", "trial", "-x", "c"])
                .with(source);
            [compile, self.start("./trial")].iter().all(|launch| {
                self.builder
                    .compile(launch)
                    .is_ok_and(|compilation| compilation.is_done)
            })
        };
        let all = || {
            [SANITISERS, GARBAGE]
                .into_iter()
                .filter(works)
                .flat_map(|flags| flags.split(' '))
                .collect()
        };
        EXTRAS.get_or_init(all).clone()
    }

    fn start(&self, program: &str) -> Launch {
        let launch = Launch {
            toolchain: self.compiler.folders.clone(),
            ..Launch::new(program, Limits::STEERED)
        };
        launch
            .setting("ASAN_OPTIONS", SANITISER_OPTIONS)
            .setting("UBSAN_OPTIONS", "log_path=sanitiser:symbolize=0")
    }

    /// Climbs the ladder of standards. If no rung will do, the first one's complaint is the plainest.
    fn compile<'b>(
        &self,
        source: &'b Path,
        number: usize,
        is_alone: bool,
    ) -> Result<Result<Unit<'b>, Compilation>, NotBuilt> {
        let (object, mut first) = (PathBuf::from(format!("mudlark-{number}.o")), None);
        for rung in if is_c(source) {
            &C_LADDER[..]
        } else {
            &CPP_LADDER
        } {
            let language = if is_c(source) {
                ["-x", "c"]
            } else {
                ["-x", "c++"]
            };
            let command = Launch::of(&self.compiler, Limits::COMPILER)
                .with(&self.flags)
                .with(&self.extras)
                .with(language)
                .with(rung.split(' '))
                .with([source]);
            let attempt = || {
                self.builder
                    .compile(&command.clone().with(["-c", "-o"]).with([&object]))
            };
            let mut compilation = attempt()?;
            for _ in 0..MAX_MISSING_HEADERS {
                if !self.supply_header(&compilation.said)? {
                    break;
                }
                compilation = attempt()?;
            }
            if compilation.is_done {
                let warnings = compilation
                    .said
                    .lines()
                    .filter(|line| line.contains("warning:"))
                    .take(MAX_WARNINGS);
                let warnings = warnings
                    .map(|line| line.trim_start_matches("./").to_owned())
                    .collect();
                let has_main = is_alone || self.has_main(&object)?;
                return Ok(Ok(Unit {
                    source,
                    object,
                    command,
                    warnings,
                    has_main,
                }));
            }
            first = first.or(Some(compilation));
        }
        Ok(Err(first.unwrap_or_default()))
    }

    /// Supplies a header that is missing only because this is not Windows: one of its own, or a name in another case.
    fn supply_header(&self, said: &str) -> Result<bool, NotBuilt> {
        let complaint = said
            .lines()
            .find_map(|line| line.split_once("fatal error: "));
        let Some(wanted) = complaint.and_then(|(_, rest)| {
            rest.strip_suffix(": No such file or directory")
                .or(rest.split('\'').nth(1))
        }) else {
            return Ok(false);
        };
        let (scratch, name) = (
            self.builder.scratch(),
            wanted.rsplit(['/', '\\']).next().unwrap_or(wanted),
        );
        let own = scratch.files.iter().find(|file| {
            file.file_name()
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        });
        let text = match own {
            _ if wanted.contains("..") || wanted.starts_with('/') => return Ok(false),
            Some(file) => format!("#include \"{}\"\n", scratch.work().join(file).display()),
            None if WINDOWS_HEADERS.contains(&name.to_lowercase().as_str()) => {
                format!(
                    "#include \"{}\"\n",
                    self.builder
                        .provide("windows.h", include_str!("../steer/include/windows.h"))?
                        .display()
                )
            }
            None => return Ok(false),
        };
        Ok(self
            .builder
            .provide(&format!("include/{wanted}"), &text)
            .is_ok())
    }

    fn has_main(&self, object: &Path) -> Result<bool, NotBuilt> {
        let nm = toolchains::require(&["nm"], "nm", "binutils").map_err(NotBuilt::NotTried)?;
        let symbols = self
            .builder
            .compile(&Launch::of(&nm, Limits::COMPILER).with([object]))?
            .said;
        Ok(symbols
            .lines()
            .any(|line| line.ends_with(" T main") || line.ends_with(" T _main")))
    }

    /// One source may include another whole, so the first of two definitions is taken.
    fn link(
        &self,
        linker: &Tool,
        main: &Unit<'_>,
        units: &[Unit<'_>],
    ) -> Result<Result<Built, Compilation>, NotBuilt> {
        let parts: Vec<&Unit<'_>> = [main]
            .into_iter()
            .chain(units.iter().filter(|unit| !unit.has_main))
            .collect();
        let steering = self
            .builder
            .provide("steer.c", include_str!("../steer/steer.c"))?;
        if !self
            .builder
            .scratch()
            .work()
            .join("mudlark-steer.o")
            .exists()
        {
            self.builder.compile(
                &Launch::of(&self.compiler, Limits::COMPILER)
                    .with(["-w", "-c", "-o", "mudlark-steer.o", "-x", "c"])
                    .with([steering]),
            )?;
        }
        let finish = |launch: Launch, program: &str| {
            let others = parts[1..].iter().map(|unit| &unit.object);
            let launch = launch.with(["-x", "none"]).with(others).with([
                "mudlark-steer.o",
                "-lm",
                "-o",
                program,
            ]);
            launch.with((parts.len() > 1).then_some("-Wl,--allow-multiple-definition"))
        };
        let program = format!("./{}", main.object.with_extension("").display());
        let linked = self.builder.compile(&finish(
            Launch::of(linker, Limits::COMPILER)
                .with(&self.extras)
                .with([&main.object]),
            &program,
        ))?;
        if !linked.is_done {
            return Ok(Err(linked));
        }
        let mut built = Built::new(main.source, Some(Language::C), self.start(&program));
        built.about.warnings = parts
            .iter()
            .flat_map(|unit| unit.warnings.clone())
            .take(MAX_WARNINGS)
            .collect();
        if self.extras.contains(&GARBAGE) {
            let (mut again, copy) = (
                main.command.clone().with([ZEROES]),
                format!("{program}-zeroed"),
            );
            again.words[0] = linker.program.clone().into();
            (built.about.can_be_zeroed, built.zeroed) =
                (true, Some((finish(again, &copy), self.start(&copy))));
        }
        Ok(Ok(built))
    }
}
