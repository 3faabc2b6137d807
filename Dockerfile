FROM golang:1.26.8-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -o /shelflife ./cmd/shelflife

# Alpine brings root certificates for notifications, and wget for the health check.
FROM alpine:3.22.1
RUN adduser -D -u 10001 shelflife && install -d -o shelflife -g shelflife /data
COPY --from=build /shelflife /usr/local/bin/shelflife
USER 10001
ENV SHELFLIFE_API_ADDR=:8080 \
    SHELFLIFE_CONSOLE_ADDR=:8081 \
    SHELFLIFE_DATA_DIR=/data \
    SHELFLIFE_LOG_FORMAT=json
EXPOSE 8080 8081
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["shelflife"]
CMD ["serve"]
