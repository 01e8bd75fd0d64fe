% Just enough of MATLAB's strings, which Octave lacks, to join text and numbers with +.
classdef string
  properties
    text = '';
  end
  methods
    function made = string(value)
      if isa(value, 'string'), made.text = value.text; else, made.text = num2str(value); end
    end
    function joined = plus(left, right)
      joined = string([char(string(left)), char(string(right))]);
    end
    function text = char(own)
      text = own.text;
    end
    function disp(own)
      disp(own.text);
    end
    function display(own)
      disp(own.text);
    end
    function same = eq(left, right)
      same = strcmp(char(string(left)), char(string(right)));
    end
    function fprintf(varargin)
      given = string.as_chars(varargin);
      fprintf(given{:});
    end
    function text = sprintf(varargin)
      given = string.as_chars(varargin);
      text = sprintf(given{:});
    end
    function answer = input(varargin)
      given = string.as_chars(varargin);
      answer = input(given{:});
    end
  end
  methods (Static)
    function values = as_chars(values)
      for at = find(cellfun(@(value) isa(value, 'string'), values))
        values{at} = char(values{at});
      end
    end
  end
end
