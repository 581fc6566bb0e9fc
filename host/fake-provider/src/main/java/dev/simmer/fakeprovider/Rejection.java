package dev.simmer.fakeprovider;

/** Thrown for a request that the real provider would not accept, with the provider's own words. */
final class Rejection extends RuntimeException {
  final ApiError error;

  Rejection(String message) {
    this(new ApiError(400, message));
  }

  Rejection(String code, String message) {
    this(new ApiError(400, message, code, null));
  }

  Rejection(ApiError error) {
    super(error.message());
    this.error = error;
  }
}
