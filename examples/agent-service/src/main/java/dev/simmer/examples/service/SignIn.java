package dev.simmer.examples.service;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.servlet.CookieSameSiteSupplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.RememberMeAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.authentication.HttpStatusEntryPoint;
import org.springframework.security.web.authentication.logout.HttpStatusReturningLogoutSuccessHandler;
import org.springframework.security.web.authentication.session.NullAuthenticatedSessionStrategy;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;

/** The page's files are public, and everything under {@code /api} needs a user. */
@Configuration(proxyBeanMethods = false)
class SignIn {
  @Bean
  SecurityFilterChain security(HttpSecurity http, Logins logins) {
    HttpStatusEntryPoint unauthorized = new HttpStatusEntryPoint(HttpStatus.UNAUTHORIZED);
    http.authorizeHttpRequests(
        requests -> requests.requestMatchers("/api/**").access(SignIn::isThePagesUser));
    http.authorizeHttpRequests(requests -> requests.anyRequest().permitAll());

    // The page has the form, and wants statuses in place of redirects.
    http.formLogin(
        login ->
            login
                .loginPage("/")
                .loginProcessingUrl("/login")
                .successHandler((request, response, user) -> {})
                .failureHandler(unauthorized::commence));
    http.logout(
        logout -> logout.logoutSuccessHandler(new HttpStatusReturningLogoutSuccessHandler()));
    http.exceptionHandling(failures -> failures.authenticationEntryPoint(unauthorized));

    // The login's cookie alone names the user, since an HTTP session would not outlive a crash.
    http.rememberMe(cookie -> cookie.rememberMeServices(logins));
    http.securityContext(
        context ->
            context.securityContextRepository(new RequestAttributeSecurityContextRepository()));
    http.requestCache(cache -> cache.disable());
    // Each request counts as a sign-in, and must not replace the token that others carry.
    http.csrf(
        csrf -> csrf.spa().sessionAuthenticationStrategy(new NullAuthenticatedSessionStrategy()));
    http.headers(
        headers ->
            headers.contentSecurityPolicy(policy -> policy.policyDirectives("default-src 'self'")));
    return http.build();
  }

  @Bean
  CookieSameSiteSupplier sameSiteCookies() {
    return CookieSameSiteSupplier.ofStrict();
  }

  /**
   * All of a browser's tabs share the cookie. So a page names the user whom it was loaded for, and
   * cannot act for someone who has signed in since.
   */
  private static AuthorizationDecision isThePagesUser(
      Supplier<? extends @Nullable Authentication> signedIn, RequestAuthorizationContext context) {
    String expected = context.getRequest().getParameter("as");
    return new AuthorizationDecision(
        signedIn.get() instanceof RememberMeAuthenticationToken user
            && (expected == null || expected.equals(user.getName())));
  }
}
