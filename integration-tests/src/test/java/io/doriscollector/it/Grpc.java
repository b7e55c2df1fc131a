package io.doriscollector.it;

import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Makes gRPC calls over plain HTTP/2, so that no client library retries them. */
final class Grpc {
  private static final String EXPORT_LOGS =
      "opentelemetry.proto.collector.logs.v1.LogsService/Export";
  private static final OkHttpClient CLIENT =
      new OkHttpClient.Builder()
          .protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE))
          .retryOnConnectionFailure(false)
          .readTimeout(Wait.LIMIT)
          .build();

  private Grpc() {}

  /** Returns the answer's headers and trailers. */
  static Headers export(CollectorProcess collector, LogsData logs) throws IOException {
    byte[] message = logs.toByteArray();
    byte[] frame =
        ByteBuffer.allocate(5 + message.length)
            .put((byte) 0)
            .putInt(message.length)
            .put(message)
            .array();
    Request request =
        new Request.Builder()
            .url(collector.url("GRPC_PORT") + "/" + EXPORT_LOGS)
            .header("te", "trailers")
            .post(RequestBody.create(frame, MediaType.get("application/grpc")))
            .build();
    try (Response response = CLIENT.newCall(request).execute()) {
      response.body().bytes();
      return response.headers().newBuilder().addAll(response.trailers()).build();
    }
  }
}
