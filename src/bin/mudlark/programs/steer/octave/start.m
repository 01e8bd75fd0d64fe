% Runs a student's MATLAB with the grader's random numbers and clocks. `marks.rs` has the protocol.
% A function that is defined here hides Octave's own.
warning('off', 'all');
more off;

function mudlark_mark(kind, detail)
  printf('\036%s%s\037', kind, num2str(detail));
  fflush(stdout);
end

function numbers = mudlark_ask(kind, detail)
  persistent replies = fopen(getenv('MUDLARK_REPLIES'), 'r');
  mudlark_mark(kind, detail);
  numbers = fscanf(replies, '%f', fscanf(replies, '%d', 1));
end

function draws = mudlark_draws(range, varargin)
  persistent cycle = [];
  draws = zeros(varargin{cellfun(@isnumeric, varargin)});
  for at = 1:numel(draws)
    if numel(cycle) < 2, cycle = mudlark_ask('d', range); end
    draws(at) = mod(cycle(1), range);
    cycle = cycle([2:end, 1]);
  end
end

function dice = randi(ends, varargin)
  if isscalar(ends), ends = [1, ends]; end
  dice = ends(1) + mudlark_draws(ends(2) - ends(1) + 1, varargin{:});
end

function fractions = rand(varargin)
  fractions = [];
  if nargin == 0 || ~ischar(varargin{1}), fractions = mudlark_draws(0, varargin{:}) / 2^31; end
end

function rng(seed, varargin)
  if nargin > 0 && isnumeric(seed), mudlark_mark('s', seed); end
end

function pause(seconds)
  if nargin == 0, input('', 's'); elseif isnumeric(seconds), mudlark_mark('z', round(1000 * seconds)); end
end

% Octave's `clear all` would also forget these functions, and a script's own.
function clear(varargin)
  names = setdiff(varargin, {'all', '-all', 'functions', 'classes'});
  evalin('caller', ['builtin("', strjoin([{'clear'}, names(:)'], '", "'), '")']);
end

function clc()
end

function found = contains(text, part)
  found = ~isempty(strfind(char(text), char(part)));
end

try
  addpath(fileparts(mfilename('fullpath')), genpath(pwd));
  eval(getenv('MUDLARK_START'));
catch failure
  % Octave is not MATLAB, so its errors may not be the student's.
  mudlark_mark('u', ['Octave said: ', failure.message]);
end
