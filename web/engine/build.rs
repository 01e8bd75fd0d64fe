fn main() {
    // The library leaves room for deep rule files by starting a thread, which a browser cannot.
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("wasm32")) {
        println!("cargo::rustc-link-arg=-zstack-size=16777216");
    }
}
