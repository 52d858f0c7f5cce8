# What common servers, clients and clouds say.
pack: programs
signatures:
  # A call that fails. Whom it went to is for diagnosis to find out.
  - code: dependency-down
    places: [log]
    blames: lookup
    pattern:
      - no such host|\bENOTFOUND|EAI_AGAIN|UnknownHost|name resolution|Name or service not known|bad address|NXDOMAIN
      - lookup \S+( on|:)[^"]*|could not (resolve|translate) host|can't resolve|Name does not resolve|server misbehaving
      - host not found in upstream.*|could not be resolved|No address associated with hostname|Failed to resolve
      - Resolving timed out|No resolvable bootstrap urls|getaddrinfo.*
    means: cannot look up a name
    sample: 'dial tcp: lookup db on 10.96.0.10:53: no such host'
  - code: dependency-down
    places: [log]
    blames: timeout
    pattern:
      - ETIMEDOUT|i/o timeout|connect(ion)? ?(was )?(timed out|timeout)|timeout expired|TimeoutError. timed out
      - Timeout connecting to|upstream timed out|urlopen error timed out|download timed out|Timeout was reached
    means: gets no answer
    sample: 'dial tcp 10.96.4.2:5432: i/o timeout'
  - code: dependency-down
    places: [log]
    blames: connection
    pattern:
      - connection (was )?(refused|reset|to \S+ refused)|\bECONN\w+|EHOSTUNREACH|no route to host|Network is unreachable
      - the database system is (starting up|shutting down|in recovery mode|not yet accepting)|LOADING \w+ is loading
      - no (live upstreams|healthy upstream)|server closed the connection unexpectedly|Connection closed by server
    means: cannot connect
    sample: 'Error 111 connecting to cache:6379. Connection refused.'
  - code: dependency-down
    places: [log]
    blames: connection
    general: true
    pattern:
      - (could not|couldn't|cannot|can't|unable to|failed to) (connect|reach)|dial tcp|connect(ion)? ?(error|exception)
      - error \d+ connecting|waiting for|is unreachable|ServerSelection|no servers available|not connected|link failure
      - :\d+ - no response|connection attempt|(coordinator|leader|broker).?not.?available|Bad Gateway|Service (Temporarily )?Unavailable|Gateway Time-?out
      - (HTTP( Error)?|status( code)?|answered|returned( error)?|responded( with)?)[ :=]{1,3}50[234]\b
    means: cannot reach its server
    sample: 'waiting for db'

  # A server answers, with a fault of its own.
  - code: config-invalid
    places: [log]
    blames: server
    server: postgres|mysql|maria|percona|bouncer|redis|valkey|mongo|db
    pattern: too many (connections|clients)|max number of clients|remaining connection slots|no more connections allowed
    means: has no connection left for its clients
    advice: Raise its connection limit, or find the clients that hold the connections.
    sample: 'FATAL: sorry, too many clients already'
  - code: config-invalid
    places: [log]
    blames: server
    server: redis|valkey|keydb|dragonfly
    pattern: command not allowed when used memory|MISCONF.*|NOREPLICAS|CLUSTERDOWN|MASTERDOWN|BUSY \w+ is busy
    means: refuses its clients' commands
    advice: Correct what it says, such as maxmemory and its eviction policy, or the folder that it saves to.
    sample: OOM command not allowed when used memory > 'maxmemory'.
  - code: config-invalid
    places: [log]
    blames: server
    server: redis|valkey|postgres|mysql|maria
    pattern: in a read-only transaction|running with the --(super-)?read-only option
    means: is read-only, and its clients write to it
    advice: Send the writes to the primary, or make this server writable.
    sample: 'ERROR: cannot execute INSERT in a read-only transaction'
  - code: config-invalid
    places: [log]
    pattern: write against a read.only (replica|slave)|NotWritablePrimary|not master and slaveOk
    means: writes to a replica, which is read-only
    advice: Give it the address of the primary alone.
    sample: READONLY You can't write against a read only replica.
  - code: config-invalid
    places: [log]
    blames: server
    server: redis|valkey|postgres|mysql|maria
    pattern: no pg_hba.conf entry.*|pg_hba.conf rejects.*|running in protected mode.*|is not allowed to connect to this
    means: is set up to turn its client away
    advice: Allow the client's address and its kind of connection in the server's settings.
    sample: 'FATAL: no pg_hba.conf entry for host "10.244.1.7", user "shop", database "shop", no encryption'
  - code: config-invalid
    places: [log]
    blames: server
    server: bouncer|pool|proxy
    pattern: server login (has been failing|failed).*
    means: cannot log in to the database behind it
    sample: 'FATAL: server login failed: wrong password type'
  - code: config-invalid
    places: [log]
    blames: server
    server: kafka|redpanda
    pattern: Connection to node \d+ \((localhost|/127\.).*
    means: advertises localhost, so its clients then dial themselves
    advice: Set advertised.listeners to an address that its clients can reach.
    sample: Connection to node 1 (localhost/127.0.0.1:9092) could not be established.
  - code: volume-full
    places: [log]
    blames: server
    server: postgres|mysql|maria|elastic|opensearch|minio
    pattern: could not extend file.*|The table \S+ is full|flood.stage.*|XMinioStorageFull
    means: has no space left on its volume
    sample: 'ERROR: could not extend file "base/5/16384": No space left on device'

  # Classes of error.
  - code: volume-full
    places: [log, status, probe]
    pattern:
      - ^(?!.*(inotify|file watchers|could not extend)).*(No space left on device|ENOSPC|Disk quota exceeded)
      - (disk|volume|storage) (is )?full|(low|not enough|insufficient|out of|no free)[ -](disk|storage)[ -]space
      - free disk space is insufficient|disk resource limit alarm set
    means: has no space left on a volume
    sample: 'OSError: [Errno 28] No space left on device'
  - code: runtime-error
    places: [log]
    blames: node
    pattern:
      - inotify (instances|watch)|limit for number of file watchers|(fsnotify|watcher|inotify).{0,60}too many open files
      - (unable to|can't) initialize (ip6?tables )?table|modprobe. FATAL|Module \S+ not found in directory
      - cgroup v[12] is (required|not supported)
    means: has a kernel, or a limit in it, that its pods cannot work with
    advice: Load the module or raise the limit that the message names, on that node.
    sample: "iptables-restore: unable to initialize table 'nat'"
  - code: credentials-rejected
    places: [log, status, mount, probe]
    pattern:
      - authentication (failed|required|error)|failed to authenticate|access denied for user|WRONGPASS|NOAUTH|no password supplied
      - invalid (username.{1,10}password|credentials?|password|api.?key|(access |bearer |auth )?token)|bad credentials
      - InvalidAccessKeyId|SignatureDoesNotMatch|InvalidClientTokenId|ExpiredToken|UnrecognizedClient|AuthFailure(?!\.\w*NotPermitted)
      - NoCredentialProviders|Unable to locate credentials|could not find default credentials|InvalidIdentityToken
      - failed to (refresh cached|retrieve) credentials|no EC2 IMDS role found|invalid_(grant|client)|AADSTS\d+
      - token (has |is )?expired|\b401\W{1,4}Unauthorized|(HTTP( Error)?|status( code)?|code)[ :=]{1,3}401\b|:\ Unauthorized$
      - ACCESS_REFUSED|SASL.{0,40}fail|Login failed for user|unable to authenticate|Permission denied \(publickey
      - \bbad auth\b|code = Unauthenticated|(incorrect|wrong) password|could not authenticate|WebIdentityErr|invalid JWT
      - (missing|could not load|unable to load|no valid) .{0,20}credentials?|CredentialsProviderError|Authorization Violation
      - AUTH .{0,40}called without any password|serviceaccount/token.{0,10} no such file|provide credentials
      - No such file or directory.{1,4}/var/run/secrets/kubernetes.io|Service token file does not exist
    means: fails to authenticate to a server
    sample: 'FATAL: password authentication failed for user "shop"'
  - code: access-denied
    places: [log, status, mount]
    pattern:
      - AccessDenied\w*|is not authorized to perform|Not authorized to (perform|access)|UnauthorizedOperation
      - AuthorizationFailed|AuthorizationPermissionMismatch|PERMISSION_DENIED|code = PermissionDenied
      - do(es)? not have (\S+ )?(access|permission)|Permission \S+ denied|Required '[\w.]+' permission|attempting to grant RBAC
      - \b403\W{1,4}(Forbidden|permission denied)|(HTTP( Error)?|status( ?code)?|code|Error)[ :=]{1,3}403\b.*
      - permission denied for (table|schema|database|relation|sequence)|must be owner of|\bNOPERM\b.*
      - (in|not .{0,30}|without )sufficient (permission|privilege|(authentication )?scope)|(lacks|missing) .{0,30}permission
      - does not have authorization|SCOPE_INSUFFICIENT|not authorized on \S+ to execute|\bAccess Denied\b(?! for)
      - (Topic|Group|Cluster)AuthorizationException|command denied to user|RBAC. access denied|no access to this vhost
    means: is refused an action that it needs
    sample: 'AccessDenied: User: arn:aws:sts::1:assumed-role/web is not authorized to perform: s3:GetObject'
  - code: certificate-invalid
    places: [log]
    blames: node
    pattern: not yet valid. current time \S+ is before.*
    means: probably has a clock that is behind, since a certificate is not yet valid there
    advice: Check the node's time, and its synchronization.
    sample: 'x509: certificate has expired or is not yet valid: current time 2026-01-01T00:00:00Z is before 2026-01-02'
  - code: certificate-invalid
    places: [log]
    blames: server
    pattern:
      - ^(?!.*(failed calling webhook| is before )).*(certificate (has )?expired|CERT_HAS_EXPIRED|certificate is (not )?valid for).*
      - (ERR_TLS_CERT_ALTNAME_INVALID|Hostname mismatch|does not match (target )?host ?name|NotAfter).*
      - (no alternative certificate subject name|upstream SSL certificate does not match|No subject alternative).*
    means: has a certificate that has expired, or is for another name
    sample: 'tls: failed to verify certificate: x509: certificate has expired or is not yet valid'
  - code: certificate-invalid
    places: [log, status, mount, sandbox]
    pattern:
      - ^(?!.*failed calling webhook).*x509. (certificate|cannot validate)|certificate.verify.failed|certificate (has )?expired
      - self.signed certificate|unable to (get local issuer|verify the first)|PKIX path (building|validation) failed
      - SSL certificate problem|key values mismatch|private key does not match|ee key too small
      - tls. (bad|unknown|expired) certificate|certificate verify error|alert (unknown ca|bad certificate|certificate)
    means: meets a certificate that is not valid
    sample: 'Get "https://api.example": tls: failed to verify certificate: x509: certificate signed by unknown authority'
  - code: permission-denied
    places: [log]
    pattern:
      - Permission denied(?! for| \(publickey)|\bEACCES\b|\bEPERM\b|Operation not permitted|Read-only file system|\bEROFS\b
      - java.nio.file.AccessDeniedException|has (wrong ownership|invalid permissions)|is not writable|must be (run as )?root
      - has group or world access|must be owned by|"root" execution of|accessible by owner only|are too open
      - (bad|insecure|wrong) (file )?permissions|(requires|needs) (root|the )?.{0,10}(privileges|CAP_[A-Z_]+)
    means: lacks a permission that {container} needs
    sample: 'mkdir /data/db: permission denied'
  - code: config-invalid
    places: [log]
    pattern:
      - (unknown|unrecognized|invalid|unsupported|illegal|no such) (shorthand )?(flag|option|argument|directive|setting)
      - unknown variable|INVALID_(REPLICATION_FACTOR|CONFIG)|CRDs? .{0,30}not .{0,20}(present|installed|found)
      - flag provided but not defined|unrecognized configuration parameter|invalid value .{0,100}for (flag|parameter)
      - \[emerg\] (?!.*(host not found|failed \((1|13|30|98):|mismatch)).*( in /\S+:\d+|\.conf|cannot load certificate).*
      - FATAL CONFIG FILE ERROR|Bad directive|configuration file \S+ contains errors|Error during parsing|Corefile:\d+
      - (invalid|bad|malformed|incorrect) config|config(uration)? (error|is invalid|validation failed)
      - (error|failed|unable|cannot|could not)( to| while)? (pars|load|read|decod|unmarshal|validat)\w* (the )?config
      - 'yaml: (line \d+|unmarshal errors)|yaml\.\w+\.\w+Error|YAMLException|TOMLDecodeError|configparser\.\w+Error'
      - (env(ironment)?( var(iable)?)?|setting|property|option) \W?[\w.-]+\W? (is )?(not set|required|missing|must be|not defined)
      - (missing|required|undefined) (required )?(env|setting|config|property)|Could not resolve placeholder
      - (?-i:KeyError. '[A-Z][A-Z0-9_]{2,}'|\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\W{0,2} (is )?(not set|required|must be|is missing|unbound))
      - parameter (null or )?not set|superuser password is not specified|validation errors? for \w*(Settings|Config)
      - (invalid literal for int|strconv\.\w+|NumberFormatException|invalid port|ERR_SOCKET_BAD_PORT).{0,100}(tcp://|NaN)
      - tcp://[\d.]+:\d+.{0,30}(not a valid|invalid|is not a)|invalid value for \W?--\w
      - unknown database|(database|role) \S+ does not exist|DB index is out of range|invalid (dsn|connection option|sslmode)
      - server does not support SSL|wrong version number|HTTP response to HTTPS client|plugin/loop. Loop
      - did you configure the NVIDIA Container Toolkit|exists but is not empty|ImproperlyConfigured
      - \.(ya?ml|json|conf|toml|ini|properties|cfg|xml)\b.{0,60}\b(syntax|pars(e|ing)|unexpected|expected|invalid)
      - (syntax ?error|pars(e|ing)|decod(e|ing)|unmarshal).{0,160}\.(ya?ml|json|conf|toml|ini|properties|cfg|xml)\b
      - vm\.max_map_count|bootstrap checks? fail
    means: has a setting that {container} cannot work with
    sample:
      - 'FATAL: database "shop" does not exist'
      - 'Error: unknown flag: --udp-timeout'
      - "KeyError: 'DATABASE_URL'"
      - 'nginx: [emerg] unexpected "}" in /etc/nginx/conf.d/default.conf:7'
  - code: config-invalid
    places: [log]
    general: true
    pattern:
      - \.(ya?ml|json|conf|toml|ini|properties|cfg|env|crt|pem|key)\b.{0,40}(no such file|is a directory|not found)
      - (no such file|is a directory|ENOENT|EISDIR).{0,100}\.(ya?ml|json|conf|toml|ini|properties|cfg|env|crt|pem|key)\b
      - \[emerg\] (?!.*host not found).*|(cannot|failed to|unable to) parse .{0,200}(url|uri|dsn)\b|invalid (url|uri)\b
      - address already in use|EADDRINUSE|Failed to bind properties|field \S+ not found in type
      - (unknown|unrecognized|unsupported) (config(uration)? |startup )?(field|key|property|parameter|keyword|plugin|driver|protocol scheme)
      - (option|setting|flag|variable|parameter|property|config\w*).{0,80}(no longer supported|(been|was) removed)
      - deprecated (environment variables|configuration).{0,20} detected|must (set|specify|provide) .{0,60}(variable|flag|option)
    means: has a setting or a file that {container} cannot work with
    sample: "FileNotFoundError: [Errno 2] No such file or directory: '/etc/app/settings.yaml'"
  - code: application-error
    places: [log]
    pattern: OutOfMemoryError.*|JavaScript heap out of memory
    means: runs out of heap in {container}
    advice: Raise the heap's size, and the memory limit with it, or find the leak.
    sample: 'java.lang.OutOfMemoryError: Java heap space'
  - code: device-unavailable
    places: [log]
    pattern: Failed to initialize NVML|could not load NVML|no CUDA-capable device|\bXid(Critical)?Error|Found no NVIDIA driver
    means: cannot use its GPU
    sample: 'Failed to initialize NVML: Unknown Error'

  # What a probe also meets while a sound program starts.
  - code: readiness-probe-failing
    places: [probe]
    general: true
    pattern: 'connection refused|statuscode: 50[03]|deadline exceeded|timeout|timed out|failed to connect'
    means: does not answer its probe yet
    sample: 'Readiness probe failed: dial tcp 10.0.0.4:8080: connect: connection refused'
