//! One HTTP exchange, trusting the system's certificates and honouring the proxy variables.

use std::sync::Arc;
use std::time::Duration;

use sayonce_app::host::{HttpRequest, HttpResponse};
use ureq::tls::{RootCerts, TlsConfig};

/// A static glibc would load the name-service modules of whatever C library the machine has, and may crash in them.
#[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
fn use_built_in_resolvers() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| {
        // SAFETY: both are C strings that live for ever, and no name has been looked up yet.
        unsafe { __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr()) };
    });
}

pub fn fetch(request: &HttpRequest) -> Result<HttpResponse, ureq::Error> {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    use_built_in_resolvers();
    #[expect(deprecated, reason = "it has no post-quantum key exchange, which only the slow back end offers")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = ureq::Agent::config_builder()
        .timeout_global(Some(Duration::from_millis(request.timeout_ms.into())))
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(format!("sayonce/{}", sayonce_app::VERSION))
        .tls_config(tls.build());
    let agent = config.build().new_agent();
    let head = ureq::http::Request::builder().method(request.method.as_str()).uri(&request.url);
    let head = request.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    let mut response = match request.body.as_slice() {
        [] => agent.run(head.body(())?)?,
        body => agent.run(head.body(body)?)?,
    };
    let headers =
        response.headers().iter().filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())));
    let (status, headers) = (response.status().as_u16(), headers.collect());
    let body = response.body_mut().with_config().limit(u64::from(request.max_bytes) + 1).read_to_vec()?;
    Ok(HttpResponse { status, headers, body })
}
