package dev.simmer.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.Principal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a request that has the token a user. The servlet refuses a request that has none. */
final class BearerToken implements Filter {
  /** It is the same on every replica and for every token, so that tasks outlive both. */
  private static final Principal USER = () -> "mcp";

  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

  private final byte[] token;

  BearerToken(String token) {
    this.token = token.getBytes(UTF_8);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    chain.doFilter(isIn(http) ? asUser(http) : http, response);
  }

  private boolean isIn(HttpServletRequest request) {
    Matcher given = BEARER.matcher(String.valueOf(request.getHeader("Authorization")));
    // This comparison takes as long wherever the two differ.
    return given.matches() && MessageDigest.isEqual(given.group(1).getBytes(UTF_8), token);
  }

  private static HttpServletRequest asUser(HttpServletRequest request) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public Principal getUserPrincipal() {
        return USER;
      }
    };
  }
}
