package dev.lull.agent.failure;

import com.google.errorprone.annotations.FormatMethod;
import com.google.inject.ProvisionException;
import dev.lull.model.ApiException;
import org.jspecify.annotations.Nullable;

/** Something that the user can put right. Its message is all that is printed. */
public final class Failure extends RuntimeException {
  /** The exit codes other than 0. Scripts rely on them. */
  public enum Exit {
    /** The command was understood, and did not succeed. */
    FAILED(1),
    /** A flag, variable, file or kubeconfig is wrong. */
    USAGE(2),
    /** A cluster or the leader does not answer, or refuses the credentials. */
    UNREACHABLE(3),
    /** The hub lacks Lull's CRDs. */
    NOT_INSTALLED(4),
    /** An address cannot be listened on. */
    CANNOT_LISTEN(5);

    private final int code;

    Exit(int code) {
      this.code = code;
    }

    /** The process's exit status. */
    public int code() {
      return code;
    }
  }

  private final Exit exit;

  /** A failure with a formatted message. */
  @FormatMethod
  public Failure(Exit exit, String format, @Nullable Object... arguments) {
    super(String.format(format, arguments));
    this.exit = exit;
  }

  /** What to tell the user of any exception. Lull's libraries word theirs for that. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    } else if (thrown instanceof ProvisionException && thrown.getCause() != null) {
      return of(thrown.getCause());
    } else if (thrown instanceof ApiException api) {
      return new Failure(
          api.code() == 0 || api.code() == 401 ? Exit.UNREACHABLE : Exit.FAILED,
          "%s",
          api.getMessage());
    } else if (thrown instanceof IllegalArgumentException) {
      return new Failure(Exit.USAGE, "%s", thrown.getMessage());
    } else if (thrown instanceof IllegalStateException) {
      return new Failure(Exit.FAILED, "%s", thrown.getMessage());
    }
    return new Failure(Exit.FAILED, "Unexpected %s", thrown);
  }

  /** Why the process ends. */
  public Exit exit() {
    return exit;
  }
}
