-- Makes tables, strings, closures and coroutines, and lets the collector have them.
local function tree(depth)
    return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

for round = 1, 20 do
    local words = {}
    for i = 1, 500 do
        words[i] = ("%d:%d"):format(round, i)
    end
    local step = coroutine.wrap(function() coroutine.yield(tree(9), table.concat(words)) end)
    assert(#step() == 2 and not pcall(error, words[round]))
end
