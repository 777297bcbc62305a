-- For wrk. Its argument is a file with a path and a session on each line, which are asked in turn.
local requests = {}
local sent = 0

function init(arguments)
    for line in io.lines(arguments[1]) do
        local path, session = line:match("(%S+) (%S+)")
        requests[#requests + 1] = wrk.format("GET", path, {Cookie = "judge_session=" .. session})
    end
end

function request()
    sent = sent + 1
    return requests[sent % #requests + 1]
end

function done(summary, latency)
    local errors = summary.errors
    io.write(string.format("%d %d %d %d\n", summary.requests, summary.duration,
        latency:percentile(99),
        errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
