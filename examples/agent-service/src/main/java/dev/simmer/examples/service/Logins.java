package dev.simmer.examples.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.web.authentication.rememberme.AbstractRememberMeServices;
import org.springframework.security.web.authentication.rememberme.InvalidCookieException;
import org.springframework.stereotype.Component;

/**
 * Keeps an empty file for each sign-in, which is named after the hash of its cookie and of the
 * user's password. So a page carries on after a restart, and signing out ends every copy of the
 * cookie.
 */
@Component
final class Logins extends AbstractRememberMeServices {
  private static final Duration LIFETIME = Duration.ofDays(14);

  private final Path directory;

  Logins(Users users, @Value("${service.directory}") String service) throws IOException {
    super(UUID.randomUUID().toString(), users);
    directory = Files.createDirectories(Path.of(service, "logins"));
    setAlwaysRemember(true);
  }

  /** Returns a check of whether a signed-in request's login still holds. */
  BooleanSupplier checkOf(HttpServletRequest request) {
    File file = fileOf(request);
    return () -> holds(file);
  }

  @Override
  protected void onLoginSuccess(
      HttpServletRequest request, HttpServletResponse response, Authentication user) {
    String[] cookie = {user.getName(), UUID.randomUUID().toString()};
    try {
      Files.createFile(fileOf(cookie).toPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    setCookie(cookie, (int) LIFETIME.toSeconds(), request, response);
  }

  @Override
  protected UserDetails processAutoLoginCookie(
      String[] cookie, HttpServletRequest request, HttpServletResponse response) {
    if (cookie.length != 2 || !holds(fileOf(cookie))) {
      throw new InvalidCookieException("The login has ended.");
    }
    return getUserDetailsService().loadUserByUsername(cookie[0]);
  }

  @Override
  public void logout(
      HttpServletRequest request, HttpServletResponse response, @Nullable Authentication user) {
    // The logout filter comes before the one that reads the cookie, so it knows no user.
    if (autoLogin(request, response) != null) {
      try {
        Files.deleteIfExists(fileOf(request).toPath());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    super.logout(request, response, user);
  }

  private File fileOf(HttpServletRequest signedIn) {
    return fileOf(decodeCookie(requireNonNull(extractRememberMeCookie(signedIn))));
  }

  private File fileOf(String[] cookie) {
    String password = getUserDetailsService().loadUserByUsername(cookie[0]).getPassword();
    String login = String.join("\n", cookie[0], cookie[1], password);
    return directory.resolve(Hashing.sha256().hashString(login, UTF_8).toString()).toFile();
  }

  private static boolean holds(File login) {
    return login.lastModified() > System.currentTimeMillis() - LIFETIME.toMillis();
  }
}
