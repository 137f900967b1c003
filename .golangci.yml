version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nolintlint, unconvert]
  settings:
    errcheck:
      # A failed write to a terminal, or to a caller that has gone, has nobody to be reported to.
      exclude-functions:
      - fmt.Fprint
      - fmt.Fprintf
      - fmt.Fprintln
      - (net/http.ResponseWriter).Write
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist:
      - github.com/onsi/ginkgo/v2
      - github.com/onsi/gomega
      - github.com/outcrop-dev/outcrop/test/gatewaytest
  exclusions:
    rules:
    - linters: [errcheck]
      text: Error return value of `.*\.Close` is not checked

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
